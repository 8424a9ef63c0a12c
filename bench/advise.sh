#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Checks the prediction of `callspan advise` against a rebuild, in CPU time and in trace size.
# usage: bench/advise.sh [SOURCE [TARGET [ARGUMENTS...]]]   (default: json.cc, 10%)
source_file=$(realpath "${1:-$(dirname "$0")/workloads/json.cc}")
target=${2:-10%}
# shellcheck source=tests/trials/common.sh
source "$(dirname "$0")/../tests/trials/common.sh"
use_build

wrapper=c++
compiler=clang++-19
if [[ $source_file == *.c ]]; then
  wrapper=cc
  compiler=clang-19
fi
quietly "$compiler" -O2 "$source_file" -o plain
quietly callspan "$wrapper" -O2 "$source_file" -o whole
CALLSPAN_OUT=whole.cspan quietly ./whole "${@:3}"
callspan advise --target="$target" -o hot.txt --json whole.cspan >advice.json
quietly callspan "$wrapper" -O2 --callspan-exclude=@hot.txt "$source_file" -o rebuilt
CALLSPAN_MODE=trace CALLSPAN_OUT=trace.cspan quietly ./rebuilt "${@:3}"

python3 - "$(calls_of '*' trace.cspan)" "${@:3}" <<'PYTHON' || fail "the prediction is over 20% off"
import json, os, resource, statistics, subprocess, sys
advice = json.load(open("advice.json"))
def cpu_seconds(program, **variables):
    used = lambda: sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    before = used()
    subprocess.run([program, *sys.argv[2:]], env=os.environ | variables, check=True,
                   stdout=subprocess.DEVNULL)
    return used() - before
# The median ratio of neighbouring runs, since the machine's speed drifts.
rounds = [(cpu_seconds("./plain"), cpu_seconds("./rebuilt", CALLSPAN_OUT="time.cspan"),
           cpu_seconds("./whole", CALLSPAN_OUT="time.cspan", CALLSPAN_EXCLUDE="@hot.txt"))
          for _ in range(int(os.environ.get("ROUNDS", 15)))]
rebuilt, excluded = (statistics.median(times[i] / times[0] for times in rounds) for i in (1, 2))
print(f"left out {len(advice['functions'])} functions, from {advice['current_slowdown']:.2f}x")
rows = [("slowdown, rebuilt", advice["predicted_slowdown"], rebuilt),
        ("slowdown, CALLSPAN_EXCLUDE", advice["predicted_slowdown"], excluded),
        ("calls", advice["predicted_calls"], int(sys.argv[1])),
        ("trace bytes", advice["predicted_trace_bytes"], os.path.getsize("trace.cspan"))]
for name, predicted, measured in rows:
    print(f"{name:28}predicted {predicted:<12.4g}measured {measured:<12.4g}{measured / predicted - 1:+.1%}")
sys.exit(any(abs(measured / predicted - 1) > 0.2 for _, predicted, measured in rows))
PYTHON
