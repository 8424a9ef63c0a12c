#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Finds the slow requests among 100,000 and then 1,000,000, in files of the same small size.
# shellcheck source=tests/trials/common.sh
source "$(dirname "$0")/common.sh"
use_build

# usage: check RECORDING REQUESTS
check() {
  local size
  size=$(stat -c %s "$1")
  ((size < 4000000)) || fail "$1 has $size bytes"
  python3 - "$@" <<'PYTHON' || fail "$1"
import json, subprocess, sys
path, requests = sys.argv[1], int(sys.argv[2])
def query(*words):
    return json.loads(subprocess.check_output(["callspan", *words, "--json", path]))
result = query("sessions")
assert result["percentiles"]["count"] == requests, result["percentiles"]
assert len(result["sessions"]) == 100
causes = [query("explain", "--id", row["id"])["causes"][0] for row in result["sessions"]]
waits = [cause["path"] for cause in causes if cause["kind"] == "waiting" and "look_up" in cause["path"]]
sleeps = sum("flush_cache" in path for path in waits)
# On a busy machine some are slow for want of a core, and are said to be.
preempted = sum(cause["kind"] == "preempted" for cause in causes)
print(f"blamed: {sleeps} on the sleep, {len(waits) - sleeps} on the lock, {preempted} on preemption")
assert waits and len(waits) + preempted >= 90
PYTHON
  echo "ok: $1 counts $2 requests in $size bytes"
}

quietly callspan c++ -O2 -g -pthread "$repository/bench/workloads/requests.cc" -o requests
export CALLSPAN_ROOTS=handle_request CALLSPAN_KEEP=slowest:100
quietly callspan run -o run.cspan -- ./requests 25000
check run.cspan 100000
CALLSPAN_OUT=direct.cspan quietly ./requests 25000
check direct.cspan 100000
CALLSPAN_OUT=long.cspan quietly ./requests 250000
check long.cspan 1000000
# A file grows by an eighth at a time, and its readings of resource use fill up to a fixed number.
(($(stat -c %s long.cspan) * 8 <= $(stat -c %s direct.cspan) * 9)) ||
  fail "ten times the requests took more space"
