# SPDX-License-Identifier: Apache-2.0
"""How well the self times of gprof, uftrace and XRay match perf's on the plain build."""

import re
import shutil
import subprocess
from collections import Counter, defaultdict
from collections.abc import Callable

import overlap
import slowdown
from contenders import CONTENDERS
from programs import Program, build

SelfTimes = dict[str, float]  # By symbol, in any one unit.

GPROF_ROW = re.compile(r"^ *[\d.]+ +[\d.]+ +([\d.]+) .* (\S+)$", re.MULTILINE)
UFTRACE_ROW = re.compile(r"^ *([\d.]+) +(us|ms|s) +(\S+)$", re.MULTILINE)
SECONDS = {"us": 1e-6, "ms": 1e-3, "s": 1.0}


def read_gprof(binary: str) -> SelfTimes:
    times: SelfTimes = defaultdict(float)
    options = ["--brief", "--flat-profile", "--no-demangle"]
    text = overlap.output_of(["gprof", *options, binary, str(slowdown.OUTPUT / "gmon.out")])
    for seconds, symbol in GPROF_ROW.findall(text):
        times[symbol] += float(seconds)
    return times


def read_uftrace(_binary: str) -> SelfTimes:
    times: SelfTimes = defaultdict(float)
    options = ["--no-pager", "--demangle=no", "--output-fields=self"]
    text = overlap.output_of(["uftrace", "report", *options, f"-d{slowdown.OUTPUT}/uftrace.data"])
    for amount, unit, symbol in UFTRACE_ROW.findall(text):
        times[symbol] += float(amount) * SECONDS[unit]
    return times


def read_xray(binary: str) -> SelfTimes:
    """llvm-xray gives each stack's time with that of its callees."""
    (log,) = slowdown.OUTPUT.glob("xray-log.*")
    listing = overlap.output_of(["llvm-xray-19", "extract", "--symbolize", "--no-demangle", binary])
    symbols = dict(re.findall(r"id: (\d+),.*function-name: '?([^,' ]+)", listing))
    options = ["--all-stacks", "--stack-format=flame", "--aggregation-type=time", "--keep-going"]
    times: SelfTimes = defaultdict(float)
    for line in overlap.output_of(["llvm-xray-19", "stack", *options, str(log)]).splitlines():
        stack, _, cycles = line.rpartition(" ")
        *callers, function = re.findall(r"#(\d+)", stack)
        times[symbols[function]] += float(cycles)
        if callers:
            times[symbols[callers[-1]]] -= float(cycles)
    return {symbol: cycles for symbol, cycles in times.items() if cycles > 0}


def mean_perf_shares(command: list[str], runs: int) -> Counter[str]:
    """One perf for each run: around a shell's loop, it often fails to unwind out of libc."""
    total: Counter[str] = Counter()
    for _ in range(runs):
        shares = overlap.perf_shares(command, slowdown.OUTPUT)
        total.update({signature: share / runs for signature, share in shares.items()})
    return total


def measure(program: Program) -> dict[str, str]:
    # A tracer cannot hold a long job, so perf samples many runs of the tracer's job.
    peers: dict[str, tuple[Callable[[str], SelfTimes], list[str], int]] = {
        "gprof": (read_gprof, program.long_arguments, 1),
        "uftrace": (read_uftrace, program.arguments, 4),
        "XRay basic": (read_xray, program.short_arguments, 16),
    }
    plain, column = str(build(program, "plain")), {}
    for contender in (contender for contender in CONTENDERS if contender.name in peers):
        read, arguments, perf_runs = peers[contender.name]
        binary = str(build(program, contender.build))
        try:
            slowdown.run([*contender.prefix, binary, *arguments], contender.variables)
        except subprocess.CalledProcessError:
            column[contender.name] = "crashes"
            continue
        shares = overlap.shares_of(read(binary))
        reference = mean_perf_shares([plain, *arguments], perf_runs)
        column[contender.name] = f"{overlap.overlap(reference, shares):.2f}"
    shutil.rmtree(slowdown.OUTPUT)
    return column
