# SPDX-License-Identifier: Apache-2.0
"""CPU time and output size of each contender on one program, beside its plain build."""

import json
import os
import shutil
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

from contenders import Contender
from programs import BENCH, Program, build_all

OUTPUT = Path("output")
# A contender sits out the rounds after it has had this much time.
MOST_SECONDS = 3
MOST_COMPANION_RUNS = 6


@dataclass
class Result:
    slowdown: float
    ns_per_call: float
    floors_per_call: float
    bytes_per_call: float | None
    estimated_slowdown: float | None


def start(command: list[str], variables: dict[str, str]) -> subprocess.Popen:
    core = min(os.sched_getaffinity(0))
    return subprocess.Popen(command, env={**os.environ, **variables}, cwd=OUTPUT,
                            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                            preexec_fn=lambda: os.sched_setaffinity(0, {core}))


def cpu_seconds(child: subprocess.Popen) -> float:
    """User and system time of the whole process tree, so that writing the file counts."""
    _, child.returncode, usage = os.wait4(child.pid, 0)
    if child.returncode != 0:
        raise subprocess.CalledProcessError(child.returncode, child.args)
    return usage.ru_utime + usage.ru_stime


def clear_output() -> None:
    shutil.rmtree(OUTPUT, ignore_errors=True)
    OUTPUT.mkdir()


def run(command: list[str], variables: dict[str, str]) -> float:
    clear_output()
    return cpu_seconds(start(command, variables))


def run_beside(command: list[str], variables: dict[str, str], companion: list[str]) -> tuple[float, float]:
    """The CPU time of the command, and of one run of the companion.

    A shared machine changes its speed within a run. The two share one core, a few milliseconds at a
    time, so they see the same speed.
    """
    clear_output()
    child = start(command, variables)
    times = [cpu_seconds(start(companion, {}))]
    while (len(times) < MOST_COMPANION_RUNS and
           not os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)):
        times.append(cpu_seconds(start(companion, {})))
    seconds = cpu_seconds(child)
    # The last run counts for the part of it that was beside the command.
    last_weight = min(1, max(0, (seconds - sum(times[:-1])) / times[-1]))
    return seconds, statistics.fmean(times, [1] * (len(times) - 1) + [last_weight])


def report() -> dict:
    command = ["callspan", "report", "--json", str(OUTPUT)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


class Trial:
    """One program with one set of arguments. On calls.c the companion is the floor, else the plain build."""

    def __init__(self, program: Program, binaries: dict[str, str], arguments: list[str]) -> None:
        self.binaries, self.arguments = binaries, arguments
        run([binaries["pass"], *arguments], {"CALLSPAN_MODE": "count"})
        self.calls = sum(row["calls"] for row in report()["functions"])
        self.companion, self.plain_ratio = [binaries["plain"], *arguments], 1.0
        if program.name == "calls":
            subprocess.run(["cc", "-O2", BENCH / "floor.c", "-o", "floor"], check=True)
            plain, self.companion = self.companion, [str(Path("floor").resolve()), str(self.calls)]
            self.plain_ratio = statistics.median(
                seconds / floor_s for seconds, floor_s in (run_beside(plain, {}, self.companion) for _ in range(5)))

    def run_once(self, contender: Contender) -> tuple[float, Result]:
        start_up_s, unit_s = 0.0, 1.0
        if contender.start_up_is_left_out:
            start_up_s, unit_s = run_beside([*contender.prefix, "true"], {}, self.companion)
        companion = self.companion
        if companion[0] == self.binaries["plain"]:
            companion = [self.binaries[contender.plain_build], *self.arguments]
        seconds, companion_s = run_beside([*contender.prefix, self.binaries[contender.build], *self.arguments],
                                          contender.variables, companion)
        ratio = seconds / companion_s - start_up_s / unit_s
        size = sum(path.stat().st_size for path in OUTPUT.rglob("*") if path.is_file())
        return seconds, Result(
            ratio / self.plain_ratio, (ratio - self.plain_ratio) * companion_s * 1e9 / self.calls,
            ratio - self.plain_ratio, size / self.calls if contender.traces else None,
            report()["estimated_slowdown"] if contender.is_ours and contender.variables else None)


def measure(program: Program, contenders: list[Contender], rounds: int) -> dict[str, Result | None]:
    """The medians over the rounds. A peer that crashes the program has no result."""
    binaries = build_all(program, {"pass", "plain", *(contender.build for contender in contenders),
                                   *(contender.plain_build for contender in contenders)})
    usual, short = Trial(program, binaries, program.arguments), Trial(program, binaries, program.short_arguments)
    runs: dict[str, list[tuple[float, Result]]] = {contender.name: [] for contender in contenders}
    for round_index in range(rounds):
        for contender in contenders:
            done = runs[contender.name]
            if len(done) < round_index or sum(seconds for seconds, _ in done) > MOST_SECONDS:
                continue
            try:
                done.append((short if contender.is_very_slow else usual).run_once(contender))
            except subprocess.CalledProcessError:
                if contender.is_ours:
                    raise
    shutil.rmtree(OUTPUT)
    return {name: median_of([result for _, result in done]) if done else None for name, done in runs.items()}


def median_of(results: list[Result]) -> Result:
    columns = zip(*(vars(result).values() for result in results))
    return Result(*(None if None in column else statistics.median(column) for column in columns))
