#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Finds the two slow requests of an Asio server, whose requests move between threads: under both
# compilers, by the coroutine and by a span, and with and without --keep.
# shellcheck source=tests/trials/common.sh
source "$(dirname "$0")/common.sh"
need_packages libasio-dev
use_build

# usage: check RECORDING TIMER_NS COMPUTE_NS
check() {
  python3 - "$@" <<'PYTHON'
import json, subprocess, sys
path, timer_ns, compute_ns = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
def query(*words):
    return json.loads(subprocess.check_output(["callspan", *words, "--json", path]))
assert query("sessions", "--limit=1")["percentiles"]["count"] == 2000
# On a busy machine other requests may take longer than the second, but not more CPU time.
for order, true_ns, culprit in ("queued", timer_ns, "timer"), ("cpu", compute_ns, "compute"):
    for session in query("sessions", "--sort=" + order, "--limit=5")["sessions"]:
        cause = query("explain", "--id", session["id"])["causes"][0]
        if any(culprit in name for name in cause["path"]):
            break
    else:
        subprocess.run(["callspan", "sessions", "--sort=" + order, "--limit=5", path])
        subprocess.run(["callspan", "explain", path])
        sys.exit(f"no session is blamed on {culprit}, which took {true_ns} ns")
    error = session["wall_ns"] / true_ns - 1
    print(f"  {culprit}: {cause['kind']}, {error:+.2%} from the program's own {true_ns} ns")
    assert abs(error) < 0.1
PYTHON
}

for compiler in g++ clang++-19; do
  for root in handle_request request; do
    flags=(--callspan-compiler="$compiler" -std=c++20 -O2 -pthread)
    [[ $root == handle_request ]] || flags+=(-DSPAN)
    quietly callspan c++ "${flags[@]}" "$repository/bench/workloads/asio_server.cc" -o server
    for option in --mode=trace --keep=slowest:100; do
      echo "$compiler --roots=$root $option"
      read -ra latencies <<<"$(callspan run -o run.cspan --roots="$root" "$option" -- ./server 2>/dev/null)"
      check run.cspan "${latencies[@]}" || fail "$compiler --roots=$root $option"
    done
  done
done
