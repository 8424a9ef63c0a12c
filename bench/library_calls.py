#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0
"""Compares `--libcalls` with uftrace and ltrace: the cost of a call, slowdowns and counts.

A time is the CPU time of the tool and the program together. For a call it is the least of a few
runs. For a slowdown it is their median, and each shares one core with a run of the plain program.
"""

import json
import os
import statistics
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CALLSPAN = str(ROOT / "build" / os.environ.get("PRESET", "release") / "bin" / "callspan")
RUNS = 3
UFTRACE = ["uftrace", "record", "--force", "--no-event"]
LTRACE = ["ltrace", "-c", "-o", "ltrace.txt"]
PYTHON_JOB = "import json; [json.loads(json.dumps(list(range(99)))) for _ in range(20000)]"
PROGRAMS = {
    "xz": ["/usr/bin/xz", "-T1", "-1", "-c", "/usr/bin/git"],
    "git": ["/usr/bin/git", "-C", str(ROOT), "log", "--stat", "-100"],
    "python3": ["/usr/bin/python3", "-c", PYTHON_JOB],
}
# ltrace is too slow for the jobs above. These make the same calls at each run.
SMALL_JOBS = {
    "xz": ["/usr/bin/xz", "-T1", "-0", "-c", "/usr/bin/xz"],
    "git": ["/usr/bin/git", "hash-object", "/usr/bin/xz"],
}


def callspan(*options: str) -> list[str]:
    return [CALLSPAN, "run", "-o", "calls.cspan", "--libcalls=*", *options, "--"]


def output_of(command: list[str]) -> bytes:
    return subprocess.run(command, capture_output=True, check=True).stdout


def cpu_seconds(*commands: list[str]) -> list[float]:
    """Runs the commands at once."""
    quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    pids = [os.posix_spawnp(words[0], words, os.environ, file_actions=quiet) for words in commands]
    times = []
    for pid, command in zip(pids, commands, strict=True):
        _, status, usage = os.wait4(pid, 0)
        if status != 0:
            raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
        times.append(usage.ru_utime + usage.ru_stime)
    return times


def ns_per_call(command: list[str], calls: int) -> float:
    many, one = (min(cpu_seconds([*command, str(n)])[0] for _ in range(RUNS)) for n in (calls, 1))
    return (many - one) / calls * 1e9


def slowdown(tool: list[str], program: list[str]) -> float:
    pairs = [cpu_seconds([*tool, *program], program) for _ in range(RUNS)]
    return statistics.median(recorded / plain for recorded, plain in pairs)


def print_cost_of_a_call() -> None:
    source = ["-fno-builtin", str(ROOT / "bench/workloads/library_calls.c")]
    output_of(["cc", *source, "-o", "plain"])
    output_of([CALLSPAN, "cc", *source, "-o", "probed"])
    output_of(["cc", "-O2", str(ROOT / "bench/floor.c"), "-o", "floor"])
    many = 10_000_000
    floor = ns_per_call(["./floor"], many)
    plain = ns_per_call(["./plain"], many)
    print(f"| Added to a call | ns | Floors of {floor:.1f} ns |\n|---|--:|--:|")
    for name, command, calls in [
        ("`auto`", [*callspan(), "./plain"], many),
        ("`auto`, with probes", [*callspan(), "./probed"], many),
        ("`time`", [*callspan("--mode=time"), "./plain"], many),
        ("`time`, with probes", [*callspan("--mode=time"), "./probed"], many),
        ("`trace`", [*callspan("--mode=trace"), "./plain"], many),
        ("uftrace", [*UFTRACE, "./plain"], many // 5),
        ("ltrace", [*LTRACE, "./plain"], many // 2000),
    ]:
        ns = ns_per_call(command, calls) - plain
        print(f"| {name} | {ns:,.1f} | {ns / floor:,.2f} |", flush=True)


def print_slowdowns() -> None:
    tools = [callspan(), callspan("--mode=time"), [*UFTRACE, "--nest-libcall"]]
    print("\n| Slowdown | `auto` | `time` | uftrace `--nest-libcall` |\n|---|--:|--:|--:|")
    for name, program in PROGRAMS.items():
        cells = [f"{slowdown(tool, program):.2f}x" for tool in tools]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def counts_of_callspan(program: list[str]) -> Counter[str]:
    """The calls that the program itself makes, which are all that the others see."""
    output_of([*callspan(), *program])
    nodes = json.loads(output_of([CALLSPAN, "tree", "--json", "calls.cspan"]))["nodes"]
    report = json.loads(output_of([CALLSPAN, "report", "--json", "calls.cspan"]))
    own = {row["name"] for row in report["functions"] if row["module"] == program[0]}
    counts: Counter[str] = Counter()
    for node in nodes:
        if node["parent"] is not None and nodes[node["parent"]]["name"] in own:
            counts[node["name"]] += node["calls"]
    return counts


def counts_in_table(table: bytes) -> Counter[str]:
    """For a table whose rows end in a count and a name."""
    rows = [line.split() for line in table.decode().splitlines()]
    counts = {row[-1]: int(row[-2]) for row in rows if len(row) > 1 and row[-2].isdigit()}
    return Counter({name: calls for name, calls in counts.items() if name != "total"})


def print_counts() -> None:
    print("\n| Counts | Functions | Calls | That differ in callspan |\n|---|--:|--:|---|")
    for name, program in SMALL_JOBS.items():
        ours = counts_of_callspan(program)
        output_of([*LTRACE, *program])
        output_of([*UFTRACE, *program])
        for peer, table in [
            ("ltrace", Path("ltrace.txt").read_bytes()),
            ("uftrace", output_of(["uftrace", "report", "--demangle=no", "-f", "call"])),
        ]:
            theirs = counts_in_table(table)
            others = [f"{f}: {ours[f]}, not {n}" for f, n in theirs.items() if ours[f] != n]
            differing = "; ".join(others) or "none"
            print(f"| {name}, by {peer} | {len(theirs)} | {theirs.total():,} | {differing} |")


def main() -> None:
    subprocess.run([ROOT / "dev", "packages", "uftrace", "ltrace", "xz-utils", "git"], check=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
        print_cost_of_a_call()
        print_slowdowns()
        print_counts()


if __name__ == "__main__":
    main()
