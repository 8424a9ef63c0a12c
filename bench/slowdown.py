# SPDX-License-Identifier: Apache-2.0
"""CPU time and output size of each contender on one program, beside its plain build."""

import json
import os
import shutil
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

from contenders import PLAIN, Contender
from programs import BENCH, Program, build

OUTPUT = Path("output")


@dataclass
class Run:
    cpu_s: float
    output_bytes: int


@dataclass
class Result:
    slowdown: float
    ns_per_call: float
    floors_per_call: float
    bytes_per_call: float | None
    estimated_slowdown: float | None


def run(command: list[str], variables: dict[str, str]) -> Run:
    """User and system time of the whole process tree, so that writing the file counts."""
    shutil.rmtree(OUTPUT, ignore_errors=True)
    OUTPUT.mkdir()
    child = subprocess.Popen(command, env={**os.environ, **variables}, cwd=OUTPUT,
                             stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, child.returncode, usage = os.wait4(child.pid, 0)
    if child.returncode != 0:
        raise SystemExit(f"{command} failed with status {child.returncode}")
    size = sum(path.stat().st_size for path in OUTPUT.rglob("*") if path.is_file())
    return Run(usage.ru_utime + usage.ru_stime, size)


def report() -> dict:
    command = ["callspan", "report", "--json", str(OUTPUT)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def measure(program: Program, contenders: list[Contender], rounds: int) -> dict[str, Result]:
    """Each run is set against a plain one just before it; the medians are kept."""
    kinds = {"pass", PLAIN.build, *(contender.build for contender in contenders)}
    binaries = {kind: str(build(program, kind)) for kind in kinds}
    subprocess.run(["cc", "-O2", BENCH / "floor.c", "-o", "floor"], check=True)

    def run_one(contender: Contender) -> Run:
        return run([*contender.prefix, binaries[contender.build], *program.arguments],
                   contender.variables)

    run([binaries["pass"], *program.arguments], {"CALLSPAN_MODE": "time"})
    calls = sum(row["calls"] for row in report()["functions"])
    floor_calls = 10_000_000
    rows: dict[str, list[Result]] = {contender.name: [] for contender in contenders}
    for round_index in range(rounds):
        floor_ns = run([str(Path("floor").resolve()), str(floor_calls)], {}).cpu_s * 1e9 / floor_calls
        for contender in contenders:
            # The slowest take seconds, and differ from the rest by far more than the noise.
            if round_index > 0 and rows[contender.name][0].floors_per_call > 2.5:
                continue
            plain_s = run_one(PLAIN).cpu_s
            measured = run_one(contender)
            ns_per_call = (measured.cpu_s - plain_s) * 1e9 / calls
            has_probes = contender.variables.get("CALLSPAN_MODE") != "sample" and any(
                name.startswith("CALLSPAN_") for name in contender.variables)
            rows[contender.name].append(Result(
                measured.cpu_s / plain_s, ns_per_call, ns_per_call / floor_ns,
                measured.output_bytes / calls if contender.traces else None,
                report()["estimated_slowdown"] if has_probes else None))
    shutil.rmtree(OUTPUT)
    return {name: median_of(results) for name, results in rows.items()}


def median_of(results: list[Result]) -> Result:
    columns = zip(*(vars(result).values() for result in results))
    return Result(*(None if None in column else statistics.median(column) for column in columns))
