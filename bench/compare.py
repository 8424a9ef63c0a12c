# SPDX-License-Identifier: Apache-2.0
"""Compares callspan with its peers, and prints Markdown tables. Run it through run.sh."""

import argparse
import dataclasses
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import chart
import overlap
import packing
import peer_overlap
import slowdown
from contenders import CONTENDERS
from programs import BENCH, Program, all_programs, build, fixed_costs

Table = dict[str, dict[str, str]]  # Cells by column, then row.


def print_table(title: str, table: Table) -> None:
    rows = dict.fromkeys(row for cells in table.values() for row in cells)
    print(f"\n### {title}\n\n| | {' | '.join(table)} |\n|---|{'--:|' * len(table)}")
    for row in rows:
        print(f"| {row} | {' | '.join(cells.get(row, '') for cells in table.values())} |", flush=True)


def cells(results: dict[str, slowdown.Result | None], field: str, form: str) -> dict[str, str]:
    values = {name: getattr(result, field) for name, result in results.items() if result}
    return {name: form.format(values[name]) if result else "crashes"
            for name, result in results.items() if not result or values[name] is not None}


def compare_slowdowns(programs: list[Program], options: argparse.Namespace) -> None:
    results = {}
    for program in programs:
        chosen = [contender for contender in CONTENDERS if re.search(options.contenders, contender.name)
                  and (program.name == "calls" or not contender.calls_only)]
        print(f"measuring {program.name}", file=sys.stderr)
        results[program.name] = slowdown.measure(program, chosen, options.rounds)
    if calls := results.pop("calls", None):
        print_table("One call", {"ns": cells(calls, "ns_per_call", "{:.1f}"),
                                 "floors": cells(calls, "floors_per_call", "{:.2f}"),
                                 "bytes": cells(calls, "bytes_per_call", "{:.1f}")})
    if not results:
        return
    print_table("Slowdown", {program: cells(row, "slowdown", "{:.2f}x") for program, row in results.items()})
    print_table("Bytes a call", {program: cells(row, "bytes_per_call", "{:.1f}") for program, row in results.items()})
    print_table("Slowdown as `report` estimates it", {
        program: cells({name: result for name, result in row.items() if result}, "estimated_slowdown", "{:.2f}x")
        for program, row in results.items()})
    chart.draw({program: {name: result.slowdown if result else None for name, result in row.items()}
                for program, row in results.items()}, Path("slowdown.svg"))


def compare_long_jobs(programs: list[Program], options: argparse.Namespace) -> None:
    chosen = [contender for contender in CONTENDERS if re.search("default|off|budget", contender.name)]
    results = {program.name: slowdown.measure(dataclasses.replace(program, arguments=program.long_arguments),
                                              chosen, options.rounds)
               for program in programs if program.name != "calls"}
    print_table("Slowdown of long jobs", {program: cells(row, "slowdown", "{:.2f}x") for program, row in results.items()})


def compare_overlaps(programs: list[Program], _: argparse.Namespace) -> None:
    table: Table = {}
    for program in programs:
        if program.name == "calls":
            continue
        column = table[program.name] = {}
        for suffix, builds, modes in (("", ("plain", "pass"), None), (", GCC", ("gcc-plain", "gcc"), ["auto"])):
            reference, results = overlap.measure("callspan", *(str(build(program, kind)) for kind in builds),
                                                 program.long_arguments, modes)
            column |= {name + suffix: f"{overlap.overlap(reference, shares):.2f}" for name, shares in results.items()}
        column |= peer_overlap.measure(program)
    print_table("Overlap with `perf`", table)


def measure_packing(programs: list[Program], options: argparse.Namespace) -> None:
    print_table("Packed traces", {program.name: packing.measure(program, options.rounds) for program in programs})


def measure_scaling(_programs: list[Program], _: argparse.Namespace) -> None:
    subprocess.run(["callspan", "c++", "-O2", BENCH / "hook_benchmark.cc", "-lbenchmark", "-pthread",
                    "-o", "hook_benchmark"], check=True)
    table: Table = {}
    for mode in ("count", "time", "trace"):
        output = subprocess.run(["./hook_benchmark", "--benchmark_format=json", "--benchmark_min_time=0.3"],
                                env={**os.environ, "CALLSPAN_MODE": mode, "CALLSPAN_OUT": "hooks.cspan"},
                                capture_output=True, check=True).stdout
        floor, *rows = json.loads(output)["benchmarks"]
        table[mode] = {f"{row['name'].split('/')[0].removeprefix('paths_')} paths, {row['threads']} threads":
                       f"{row['cpu_time'] / floor['cpu_time']:.2f}" for row in rows}
    os.remove("hooks.cspan")
    print_table("Floors a call, with many paths and threads", table)


def measure_fixed_costs(_programs: list[Program], _: argparse.Namespace) -> None:
    calls, json_program = all_programs()[:2]
    column = {f"{name}, json": f"{ratio:.2f}x" for name, ratio in fixed_costs(json_program).items()}

    def start_up_ms(binary: Path, variables: dict[str, str]) -> float:
        return 1000 * min(slowdown.run([str(binary), "0"], variables) for _ in range(30))

    plain_ms, probed = start_up_ms(build(calls, "plain"), {}), build(calls, "pass")
    for mode in ("off", "auto", "time", "trace", "count"):
        variables = {} if mode == "off" else {"CALLSPAN_MODE": mode}
        column[f"start and exit, {mode}"] = f"{start_up_ms(probed, variables) - plain_ms:+.1f} ms"
    print_table("Fixed costs", {"over the plain build": column})


def compare_conversion(_programs: list[Program], _: argparse.Namespace) -> None:
    output = subprocess.run([BENCH / "conversion.sh"], stdout=subprocess.PIPE, text=True, check=True).stdout
    figures = dict(line.split() for line in output.splitlines())
    print_table("Conversion", {"": {name.replace("_", " "): value for name, value in figures.items()}})


PARTS = {"slowdown": compare_slowdowns, "long": compare_long_jobs, "overlap": compare_overlaps,
         "packing": measure_packing, "scaling": measure_scaling, "fixed": measure_fixed_costs,
         "conversion": compare_conversion}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--programs", default="", help="a regular expression for their names")
    parser.add_argument("--contenders", default="", help="a regular expression for their names")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    programs = [program for program in all_programs() if re.search(options.programs, program.name)]
    for part in options.parts:
        PARTS[part](programs, options)


if __name__ == "__main__":
    main()
