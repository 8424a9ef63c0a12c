#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0
"""Compares `callspan attach` with `perf record -p`, on a program that is already running.

The program shares one core with a copy that is left alone, and its slowdown is the ratio of their
CPU times. The tool runs on another core. Its own CPU time includes what it takes to name stacks.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CALLSPAN = str(ROOT / "build" / os.environ.get("PRESET", "release") / "bin" / "callspan")
RECORDING = "recording"


@dataclass(frozen=True)
class Contender:
    name: str
    program: str
    record: list[str]  # The pid follows.
    read: list[str]


@dataclass(frozen=True)
class Result:
    slowdown: float
    tool_share: float  # Of the program's CPU time.
    megabytes: float


def attach(name: str, program: str, *options: str) -> Contender:
    record = [CALLSPAN, "attach", "-o", RECORDING, *options]
    return Contender(name, program, record, [CALLSPAN, "report", RECORDING])


CONTENDERS = [
    attach("`attach`, no probes", "./plain"),
    Contender(
        "`perf record -p`",
        "./plain",
        f"perf record -N -F500 -e task-clock --call-graph=dwarf -o {RECORDING} -p".split(),
        f"perf report --stdio --no-inline -i {RECORDING}".split(),
    ),
    attach("`attach`, with probes", "./probed"),
    attach("`attach --mode=time`", "./probed", "--mode=time"),
    attach("After 20 ms of that", "./probed", "--mode=time", "--duration=20ms"),
]


def start(command: list[str], core: int) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        ["taskset", "-c", str(core), *command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )


def cpu_seconds(process: "subprocess.Popen[bytes]") -> float:
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status != 0:
        raise SystemExit(f"failed: {process.args!r}")
    return usage.ru_utime + usage.ru_stime


def measure(contender: Contender, arguments: list[str]) -> Result:
    cores = sorted(os.sched_getaffinity(0))
    Path(RECORDING).unlink(missing_ok=True)
    alone = start([contender.program, *arguments], cores[0])
    target = start([contender.program, *arguments], cores[0])
    time.sleep(0.05)
    tool = start([*contender.record, str(target.pid)], cores[-1])
    target_seconds = cpu_seconds(target)
    alone_seconds = cpu_seconds(alone)
    tool_seconds = cpu_seconds(tool) + cpu_seconds(start(contender.read, cores[-1]))
    size = Path(RECORDING).stat().st_size
    return Result(target_seconds / alone_seconds, tool_seconds / alone_seconds, size / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("source", nargs="?", type=Path, default=ROOT / "bench/workloads/json.cc")
    parser.add_argument("arguments", nargs="*", default=["200"], help="those of the program")
    options = parser.parse_args()
    source = str(options.source.resolve())
    compiler, wrapper = ("clang-19", "cc") if source.endswith(".c") else ("clang++-19", "c++")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        subprocess.run([compiler, "-O2", source, "-o", "plain"], check=True)
        subprocess.run([CALLSPAN, wrapper, "-O2", source, "-o", "probed"], check=True)
        print("| | Slowdown | The tool's CPU time | File |\n|---|--:|--:|--:|")
        for contender in CONTENDERS:
            results = [measure(contender, options.arguments) for _ in range(options.rounds)]
            slowdown = statistics.median(result.slowdown for result in results)
            share = statistics.median(result.tool_share for result in results)
            size = statistics.median(result.megabytes for result in results)
            print(f"| {contender.name} | {slowdown:.2f}x | {share:.0%} | {size:.2f} MB |")


if __name__ == "__main__":
    main()
