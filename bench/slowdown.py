# SPDX-License-Identifier: Apache-2.0
"""CPU time and output size of each contender on one program, beside its plain build."""

import json
import math
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from contenders import PLAIN, Contender
from programs import BENCH, Program, build_all

OUTPUT = Path("output")
FLOOR_CALLS = 5_000_000
# A contender sits out the rounds after it has had about this much time.
MOST_SECONDS = 6


@dataclass
class Run:
    cpu_s: float
    output_bytes: int
    estimated_slowdown: float | None = None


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
        raise subprocess.CalledProcessError(child.returncode, command)
    size = sum(path.stat().st_size for path in OUTPUT.rglob("*") if path.is_file())
    return Run(usage.ru_utime + usage.ru_stime, size)


def report() -> dict:
    command = ["callspan", "report", "--json", str(OUTPUT)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def measure(program: Program, contenders: list[Contender], rounds: int) -> dict[str, Result | None]:
    """The runs take turns, and each contender's quickest is kept: a shared machine only adds time.

    A peer that crashes the program has no result.
    """
    binaries = build_all(program, {"pass", PLAIN.build, *(contender.build for contender in contenders)})
    subprocess.run(["cc", "-O2", BENCH / "floor.c", "-o", "floor"], check=True)
    run([binaries["pass"], *program.arguments], {"CALLSPAN_MODE": "time"})
    calls = sum(row["calls"] for row in report()["functions"])

    floor_s = math.inf
    best: dict[str, Run] = {}
    for round_index in range(rounds):
        floor_s = min(floor_s, run([str(Path("floor").resolve()), str(FLOOR_CALLS)], {}).cpu_s)
        for contender in (PLAIN, *contenders):
            known = best.get(contender.name)
            if round_index > 0 and (not known or round_index * known.cpu_s > MOST_SECONDS):
                continue
            try:
                measured = run([*contender.prefix, binaries[contender.build], *program.arguments],
                               contender.variables)
            except subprocess.CalledProcessError:
                if contender.is_ours or contender is PLAIN:
                    raise
                continue
            if not known or measured.cpu_s < known.cpu_s:
                best[contender.name] = measured
                if contender.variables and contender.is_ours:
                    measured.estimated_slowdown = report()["estimated_slowdown"]
    shutil.rmtree(OUTPUT)

    def result_of(contender: Contender) -> Result | None:
        if contender.name not in best:
            return None
        measured, plain_s = best[contender.name], best[PLAIN.name].cpu_s
        call_s = (measured.cpu_s - plain_s) / calls
        return Result(measured.cpu_s / plain_s, call_s * 1e9, call_s * FLOOR_CALLS / floor_s,
                      measured.output_bytes / calls if contender.traces else None,
                      measured.estimated_slowdown)

    return {contender.name: result_of(contender) for contender in contenders}
