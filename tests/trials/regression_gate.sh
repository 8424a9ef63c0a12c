#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# The gate of `callspan diff` on requests.cc, with five runs a side: it must never fail the same
# binary; and when render_reply's loop is 40% longer, always name that first and never its caller.
# usage: regression_gate.sh [TRIALS [REQUESTS_PER_WORKER]]
# shellcheck source=tests/trials/common.sh
source "$(dirname "$0")/common.sh"

trials=${1:-20}
requests=${2:-5000}
use_build
need_packages python3

cp "$repository/bench/workloads/requests.cc" .
callspan c++ -O2 -pthread requests.cc -o usual
sed -i 's/mix(value, 4500)/mix(value, 6300)/' requests.cc
callspan c++ -O2 -pthread requests.cc -o slower

# Prints the exit status, and the functions where regressions start.
gate() {
  local status=0
  callspan diff --base base --new "$1" --fail-over 10% --json >result.json 2>/dev/null || status=$?
  python3 -c '
import json, sys
rows = json.load(open("result.json"))["functions"]
print(sys.argv[1], *[row["name"] for row in rows if row["regression"] and row["origin"]])' "$status"
}

false_alarms=0
caught=0
for ((trial = 1; trial <= trials; ++trial)); do
  rm -rf base same changed
  for _ in 1 2 3 4 5; do
    CALLSPAN_OUT=base/ quietly ./usual "$requests"
    CALLSPAN_OUT=same/ quietly ./usual "$requests"
    CALLSPAN_OUT=changed/ quietly ./slower "$requests"
  done
  on_same=$(gate same)
  on_changed=$(gate changed)
  echo "trial $trial: same binary: $on_same; longer loop: $on_changed"
  [[ $on_same == 0 ]] || ((++false_alarms))
  [[ $on_changed != "1 render_reply"* || $on_changed == *handle_request* ]] || ((++caught))
done

echo "false_alarms $false_alarms of $trials"
echo "caught $caught of $trials"
((false_alarms == 0 && caught == trials)) || fail "the gate was wrong"
