# SPDX-License-Identifier: Apache-2.0
"""Each way to record a program, set up as its documentation advises."""

from dataclasses import dataclass, field

from programs import library_folder


@dataclass(frozen=True)
class Contender:
    name: str
    build: str
    variables: dict[str, str] = field(default_factory=dict)
    prefix: tuple[str, ...] = ()
    # Measured on calls.c alone, where it gives the cost of one call.
    calls_only: bool = False
    # Its output holds every call.
    traces: bool = False
    # It gets a smaller job.
    is_very_slow: bool = False
    # Its prefix takes as long to start as these jobs do to run.
    start_up_is_left_out: bool = False

    @property
    def is_ours(self) -> bool:
        return self.name.startswith("callspan")

    @property
    def plain_build(self) -> str:
        return "gcc-plain" if self.build.startswith("gcc") else "plain"


def callspan(name: str, build: str = "pass", calls_only: bool = False, **settings: str) -> Contender:
    variables = {f"CALLSPAN_{key.upper()}": value for key, value in settings.items()}
    return Contender(f"callspan {name}", build, variables, calls_only=calls_only,
                     traces=settings.get("mode") == "trace" and "budget" not in settings)


CONTENDERS = [
    callspan("default", mode="auto"),
    callspan("default, GCC", "gcc", mode="auto"),
    callspan("off"),
    callspan("off, GCC", "gcc"),
    Contender("callspan sample", "plain",
              {"CALLSPAN_MODE": "sample", "LD_PRELOAD": str(library_folder() / "libcallspan.so")}),
    callspan("count", mode="count"),
    callspan("trace, budget 10%", mode="trace", budget="10%"),
    callspan("trace, budget 30%", mode="trace", budget="30%"),
    callspan("time", mode="time"),
    callspan("time, GCC", "gcc", mode="time"),
    callspan("trace", mode="trace"),
    callspan("flight recorder", calls_only=True, keep="last:1M"),
    callspan("outside sessions", calls_only=True, mode="time", roots="no_such_function"),
    callspan("lines", "lines", calls_only=True, mode="lines"),
    callspan("time, functions front end", "functions", calls_only=True, mode="time"),
    callspan("trace, functions front end", "functions", calls_only=True, mode="trace"),
    callspan("time, functions front end, GCC", "gcc-functions", calls_only=True, mode="time"),
    callspan("time, xray front end", "xray", calls_only=True, mode="time"),
    callspan("trace, xray front end", "xray", calls_only=True, mode="trace"),
    Contender("perf record", "plain",
              prefix=("perf", "record", "-q", "-N", "-B", "--no-bpf-event", "-F", "1000",
                      "--call-graph=dwarf", "--"), start_up_is_left_out=True),
    Contender("gprof", "mcount"),
    Contender("uftrace", "mcount", prefix=("uftrace", "record", "--no-libcall", "--no-event"),
              traces=True),
    # What uftrace advises when it crashes a program. Returns are not timed.
    Contender("uftrace -e", "mcount", prefix=("uftrace", "record", "--no-libcall", "--no-event", "-e"),
              traces=True),
    Contender("XRay basic", "sleds",
              {"XRAY_OPTIONS": "patch_premain=true xray_mode=xray-basic",
               "XRAY_BASIC_OPTIONS": "func_duration_threshold_us=0 max_stack_depth=1024"},
              traces=True, is_very_slow=True),
    Contender("XRay FDR", "fdr"),
]
