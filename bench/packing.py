# SPDX-License-Identifier: Apache-2.0
"""What `callspan run` makes of a trace: its size, the cost of packing it, and of seeking in it."""

import json
import statistics
import subprocess
from typing import Any

import slowdown
from programs import Program, build

TRACE = "trace.cspan"
SEEKS = 5


def info() -> Any:
    command = ["callspan", "info", "--json", str(slowdown.OUTPUT / TRACE)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def seconds_in(mode: str, command: list[str]) -> tuple[float, float]:
    """The CPU time of `run` itself, and of the program in the same run."""
    seconds = slowdown.run(["callspan", "run", f"--mode={mode}", "-o", TRACE, "--", *command], {})
    use = info()["processes"][0]["resources"]
    program_s = (use["user_ns"] + use["system_ns"]) / 1e9
    return seconds - program_s, program_s


def report_seconds(start_ns: int, end_ns: int) -> float:
    command = ["callspan", "report", TRACE, f"--from={start_ns}ns", f"--to={end_ns}ns"]
    return min(slowdown.cpu_seconds(slowdown.start(command, {})) for _ in range(SEEKS))


def measure(program: Program, rounds: int) -> dict[str, str]:
    command = [str(build(program, "pass")), *program.arguments]
    without_timeline_s = statistics.median(seconds_in("time", command)[0] for _ in range(rounds))
    runs = [seconds_in("trace", command) for _ in range(rounds)]
    packing = statistics.median((own - without_timeline_s) / traced for own, traced in runs)
    added = statistics.median(own / traced for own, traced in runs)
    size, facts = (slowdown.OUTPUT / TRACE).stat().st_size, info()
    end_ns = facts["duration_ns"]
    whole_s, late_s = (report_seconds(start_ns, end_ns) for start_ns in (1, end_ns * 99 // 100))
    return {
        "Bytes a call": f"{size / facts['calls']:.2f}",
        "CPU time added by packing": f"{packing:.0%}",
        "The same, with all else that `run` does": f"{added:.0%}",
        "`report` of all the timeline": f"{1000 * whole_s:.0f} ms",
        "`report` of its last hundredth": f"{1000 * late_s:.0f} ms",
    }
