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


def added_share(command: list[str]) -> float:
    """All that `run` spends, over what the traced program spent in the same run."""
    seconds = slowdown.run(["callspan", "run", "--mode=trace", "-o", TRACE, "--", *command], {})
    use = info()["processes"][0]["resources"]
    return float(seconds * 1e9 / (use["user_ns"] + use["system_ns"]) - 1)


def report_seconds(start_ns: int, end_ns: int) -> float:
    command = ["callspan", "report", TRACE, f"--from={start_ns}ns", f"--to={end_ns}ns"]
    return min(slowdown.cpu_seconds(slowdown.start(command, {})) for _ in range(SEEKS))


def measure(program: Program, rounds: int) -> dict[str, str]:
    command = [str(build(program, "pass")), *program.arguments]
    added = statistics.median(added_share(command) for _ in range(rounds))
    size, facts = (slowdown.OUTPUT / TRACE).stat().st_size, info()
    end_ns = facts["duration_ns"]
    whole_s, late_s = (report_seconds(start_ns, end_ns) for start_ns in (1, end_ns * 99 // 100))
    return {
        "Bytes a call": f"{size / facts['calls']:.2f}",
        "CPU time added to the run": f"{added:.0%}",
        "`report` of all the timeline": f"{1000 * whole_s:.0f} ms",
        "`report` of its last hundredth": f"{1000 * late_s:.0f} ms",
    }
