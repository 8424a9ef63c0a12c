#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Counts the allocations of some programs with callspan and with heaptrack, and compares the counts
# and the CPU time that each adds to the plain build. usage: bench/allocations.sh [ROUNDS]
source "$(dirname "$0")/../tests/trials/common.sh"
need_packages heaptrack nlohmann-json3-dev python3 sqlite3 time
use_build

rounds=${1:-3}
workloads=$repository/bench/workloads
clang-19 -O2 "$workloads/allocations.c" -o loop
callspan cc -O2 "$workloads/allocations.c" -o loop-probes
clang++-19 -O2 "$workloads/json.cc" -o json
callspan c++ -O2 "$workloads/json.cc" -o json-probes

# The least CPU time of the whole process tree. Leaves the last round's output in `output`.
seconds() {
  for _ in $(seq "$rounds"); do
    /usr/bin/time -o usage -f '%U %S' "$@" >output 2>&1 || fail "$*: $(<output)"
    awk '{ print $1 + $2 }' usage
  done | sort -g | awk 'NR == 1'
}

# usage: row LABEL PLAIN RECORDED [ARGUMENTS...]
row() {
  local plain peer peer_count own own_count
  plain=$(seconds "$2" "${@:4}")
  peer=$(seconds heaptrack -o peer "$2" "${@:4}")
  peer_count=$(awk '$1 == "allocations:" { print $2 }' output)
  own=$(seconds callspan run --allocations -o own.cspan -- "$3" "${@:4}")
  own_count=$(callspan info --json own.cspan |
    python3 -c 'import json, sys; print(json.load(sys.stdin)["allocations"])')
  awk -v label="$1" -v count="$own_count" -v peer_count="$peer_count" -v plain="$plain" \
    -v own="$own" -v peer="$peer" 'BEGIN {
      printf "| %s | %d | %d | %.2f s | %.2f s | %.2f s | %.2f |\n", label, count, peer_count, plain,
        own - plain, peer - plain, (own - plain) / (peer - plain) }'
}

echo "| Program | Allocations | heaptrack's | Plain | callspan adds | heaptrack adds | Ratio |"
echo '|---|--:|--:|--:|--:|--:|--:|'
row 'A loop, with probes' ./loop ./loop-probes 4000000
row 'A loop' ./loop ./loop 4000000
row 'json, with probes' ./json ./json-probes 20
row json ./json ./json 20
row sqlite3 sqlite3 sqlite3 :memory: 'WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c
  WHERE x < 1000000) SELECT count(DISTINCT hex(x)) FROM c'
PYTHONHASHSEED=0 PYTHONMALLOC=malloc row python3 /usr/bin/python3 /usr/bin/python3 -c '
import json
for _ in range(5): json.loads(json.dumps([{"id": i, "name": str(i)} for i in range(30000)], indent=1))'
