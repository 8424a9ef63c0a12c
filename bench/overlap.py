#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0
"""Measures how well callspan's self-time shares match perf's on the plain build.

Overlap is the sum over functions of the smaller of the two shares. Time in libraries and in the
kernel is charged to the nearest caller in the program. The overlap of two perf runs is the ceiling.

    bench/overlap.py ./json-plain --instrumented ./json-probes -- 100
"""

import argparse
import collections
import json
import os
import re
import subprocess
import tempfile

COPY_SUFFIX = re.compile(r"\.(cold|part|isra|constprop|lto_priv|llvm|localalias|__uniq)\b.*")
PERF_FRAME = re.compile(r"\s*[0-9a-f]+ (.+) \((.+)\)")

# The name of a result, whether it needs probes, and its option for `callspan run`.
SETUPS = [
    ("auto", True, "--mode=auto"),
    ("sample", False, "--mode=sample"),
    ("count", True, "--mode=count"),
    ("time", True, "--mode=time"),
]


def output_of(command, text=None):
    result = subprocess.run(command, input=text, capture_output=True, text=True, errors="replace")
    if result.returncode != 0:
        raise SystemExit(f"{' '.join(command)} failed:\n{result.stderr}")
    return result.stdout


def shares_of(amounts):
    """From amounts by symbol to shares by signature, which joins a constructor's two symbols."""
    symbols = [COPY_SUFFIX.sub("", symbol) for symbol in amounts]
    signatures = output_of(["c++filt"], "\n".join(symbols)).splitlines()
    total = sum(amounts.values())
    if total == 0:
        raise SystemExit("no time was found in the program: give it more work")
    shares = collections.Counter()
    for signature, amount in zip(signatures, amounts.values()):
        shares[signature] += amount / total
    return shares


def is_in_program(symbol, module, program):
    return module == os.path.realpath(program) and not re.search(r"@plt$|^\[", symbol)


def perf_shares(command, folder):
    data = os.path.join(folder, "perf.data")
    output_of(["perf", "record", "-q", "-N", "-e", "cpu-clock", "-c", "500000", "--call-graph=dwarf",
               "-o", data, "--", *command])
    script = output_of(["perf", "script", "-i", data, "-F", "ip,sym,dso", "--no-inline",
                        "--no-demangle", "--max-stack=48"])
    amounts = collections.Counter()
    for stack in script.split("\n\n"):
        frames = (match.groups() for match in map(PERF_FRAME.fullmatch, stack.splitlines()) if match)
        owner = next((name for name, module in frames if is_in_program(name, module, command[0])), None)
        if owner:
            amounts[owner] += 1
    return shares_of(amounts)


def callspan_shares(callspan, recording, program, *options):
    def view(name):
        return json.loads(output_of([callspan, name, "--json", "--no-inline", *options, recording]))

    symbols = {
        row["function_id"]: row["symbol"]
        for row in view("report")["functions"]
        if row["symbol"] and is_in_program(row["symbol"], row["module"], program)
    }
    owners = {}
    amounts = collections.Counter()
    for node in view("tree")["nodes"]:
        owner = owners[node["id"]] = symbols.get(node["function_id"], owners.get(node["parent"]))
        if owner:
            amounts[owner] += node["self_cpu_ns"]
    return shares_of(amounts)


def overlap(first, second):
    return sum((first & second).values())


def measure(callspan, plain, instrumented, arguments, only=None):
    """Returns perf's shares, and the shares of a second perf run and of each setup by name."""
    with tempfile.TemporaryDirectory() as folder:
        reference = perf_shares([plain, *arguments], folder)
        results = {"perf": perf_shares([plain, *arguments], folder)}
        recording = os.path.join(folder, "overlap.cspan")
        for name, needs_probes, option in SETUPS:
            program = instrumented if needs_probes else plain
            if not program or (only and name not in only):
                continue
            output_of([callspan, "run", option, "-o", recording, "--", program, *arguments])
            results[name] = callspan_shares(callspan, recording, program)
            if needs_probes:
                results[f"{name}, corrected"] = callspan_shares(callspan, recording, program, "--correct")
    return reference, results


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("plain", help="the program, built without probes")
    parser.add_argument("arguments", nargs="*", help="its arguments")
    parser.add_argument("--instrumented", help="the same program, built with `callspan cc`")
    parser.add_argument("--callspan", default="callspan", help="the command to measure")
    parser.add_argument("--explain", type=int, default=0, metavar="N",
                        help="also list the N functions that differ most")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_intermixed_args()

    reference, results = measure(
        options.callspan, options.plain, options.instrumented, options.arguments)
    if options.json:
        print(json.dumps({name: overlap(reference, shares) for name, shares in results.items()}))
        return
    for name, shares in results.items():
        print(f"{name:24}{overlap(reference, shares):.3f}")
        differences = (reference - shares) + (shares - reference)
        for function, _ in differences.most_common(options.explain):
            print(f"  {shares[function]:6.1%}, perf {reference[function]:6.1%}  {function[:100]}")


if __name__ == "__main__":
    main()
