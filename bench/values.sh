#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# What recording arguments and results costs, beside a traced call and uftrace's -A and -R.
# Prints `name value` lines. A time is CPU time, user and system, with the writing of the file, less
# that of a run without calls. All take turns for seven rounds, and each figure is the median.
# usage: bench/values.sh [CALLS [COMPILER]]
# shellcheck source=tests/trials/common.sh
source "$(dirname "$0")/../tests/trials/common.sh"

calls=${1:-5000000}
compiler=${2:-clang-19}
need_packages uftrace >&2
use_build
source_file=$repository/bench/workloads/two_integers.c

callspan cc --callspan-compiler="$compiler" -O2 "$source_file" -o usual
callspan cc --callspan-compiler="$compiler" -O2 --callspan-values "$source_file" -o with_values
"$compiler" -O2 -pg "$source_file" -o with_mcount

seconds() {
  local TIMEFORMAT='%3U + %3S'
  rm -rf out.cspan uftrace.data*
  { time "$@" >/dev/null 2>errors; } 2>&1 || fail "$*: $(<errors)"
}

# usage: measure NAME CALLS COMMAND...; the command has N in place of the number of calls.
measure() {
  local command=("${@:3}") idle busy
  idle=$(seconds "${command[@]/#N/0}")
  busy=$(seconds "${command[@]/#N/$2}")
  awk "BEGIN { print ($busy - ($idle)) * 1e9 / $2 }" >>"$1.ns"
}

median() { sort -g | awk -v name="$1" 'NR == 4 { printf "%s %.2f\n", name, $1 }'; }
ratio() { paste "$1.ns" "$2.ns" | awk '{ print $1 / $2 }' | median "$1_over_$2"; }

trace=(env CALLSPAN_OUT=out.cspan CALLSPAN_MODE=trace)
values=("${trace[@]}" 'CALLSPAN_VALUES=store,add,find' ./with_values N)
uftrace=(uftrace record --no-libcall --no-event -A 'store@arg1,arg2' -A 'add@arg1,arg2' -R add@retval
  -A 'find@arg1/s,arg2' -R find@retval ./with_mcount N)
for _ in {1..7}; do
  measure traced_with_probes "$calls" "${trace[@]}" ./with_values N add
  measure traced "$calls" "${trace[@]}" ./usual N add
  measure integers "$calls" "${values[@]}" store
  measure with_result "$calls" "${values[@]}" add
  measure string $((calls / 10)) "${values[@]}" find
  measure uftrace_integers "$calls" "${uftrace[@]}" store
  measure uftrace_with_result "$calls" "${uftrace[@]}" add
  measure uftrace_string $((calls / 10)) "${uftrace[@]}" find
done

for file in *.ns; do median "${file%.ns}_ns_per_call" <"$file"; done
ratio traced_with_probes traced
for name in integers with_result string; do
  ratio "$name" traced
  ratio "$name" "uftrace_$name"
done
