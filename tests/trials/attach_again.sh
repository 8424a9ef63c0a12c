#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Attaches to one busy server again and again, with options at random, and kills every third command
# at a random moment. The server checks its own sleeps and results.
# usage: attach_again.sh [ROUNDS]
source "$(dirname "$0")/common.sh"
use_build
echo 'volatile int uses; void extension(void) { ++uses; }' >plugin.c
quietly callspan cc -O2 -shared -fPIC plugin.c -o plugin.so
quietly callspan cc -O2 -g -pthread --callspan-values=parse "$repository/tests/tools/attach/server.c" -o server
mkfifo commands
./server commands >answers &
server=$!
trap 'kill $server 2>/dev/null || true; rm -rf --one-file-system "$scratch"' EXIT
printf wwstc >commands

choices=(--mode=auto --mode=time --mode=count --mode=trace --values=parse --depth=2
  "--roots=job --keep=slowest:2" "--roots=parse --mode=time" "--exclude-subtree=parse --mode=trace"
  "--include=leaf --clock=monotonic" "--keep=last:64K --budget=1%" --sample-clock=wall)
resident_kib() { awk '$1 == "VmRSS:" { print $2 }' "/proc/$server/status"; }
first_kib=$(resident_kib)
for ((round = 1; round <= ${1:-1000}; ++round)); do
  read -ra options <<<"${choices[RANDOM % ${#choices[@]}]}"
  attach=(callspan attach "$server" "${options[@]}" --duration=30ms -o attached.cspan)
  if ((round % 3 == 0)); then
    { timeout --signal=KILL "0.0$((RANDOM % 60 + 10))" "${attach[@]}"; } &>/dev/null || true
  else
    quietly "${attach[@]}"
    quietly callspan tree attached.cspan
  fi
  ((round % 10 != 0)) || printf f 1<>commands
  kill -0 "$server" || fail "the server died in round $round, of ${options[*]}"
done
echo "memory grew by $((($(resident_kib) - first_kib) / (round - 1))) KiB a round"
sleep 3
printf gq >commands
wait "$server" || fail "the server did not exit well"
[[ $(tail -n 1 answers) == "0 <"* ]] || fail "gates are still open"
echo "ok"
