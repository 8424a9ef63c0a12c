#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# What recording two arguments and a result costs, beside a traced call and uftrace's -A and -R.
# Prints `name value` lines. A time is the least CPU time of five runs, user and system, with the
# writing of the file, less that of a run without calls.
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

least_seconds() {
  local TIMEFORMAT='%3U %3S'
  for _ in 1 2 3 4 5; do
    rm -rf out.cspan uftrace.data*
    { time "$@" >/dev/null 2>errors; } 2>&1 || fail "$*: $(<errors)"
  done | awk '{ print $1 + $2 }' | sort -g | head -n 1
}

declare -A ns
# usage: measure NAME CALLS COMMAND...; the command has N in place of the number of calls.
measure() {
  local command=("${@:3}") idle busy
  idle=$(least_seconds "${command[@]/#N/0}")
  busy=$(least_seconds "${command[@]/#N/$2}")
  ns[$1]=$(awk "BEGIN { printf \"%.2f\", ($busy - $idle) * 1e9 / $2 }")
  echo "$1_ns_per_call ${ns[$1]}"
}
ratio() { awk "BEGIN { printf \"$1_over_$2 %.2f\n\", ${ns[$1]} / ${ns[$2]} }"; }

trace=(env CALLSPAN_OUT=out.cspan CALLSPAN_MODE=trace)
uftrace=(uftrace record --no-libcall --no-event)
measure off $((20 * calls)) ./usual N
measure off_with_probes $((20 * calls)) ./with_values N
measure traced "$calls" "${trace[@]}" ./usual N
measure traced_with_probes "$calls" "${trace[@]}" ./with_values N
measure integers "$calls" "${trace[@]}" CALLSPAN_VALUES=add ./with_values N
echo "integers_bytes_per_call $(($(stat -c %s out.cspan) / calls))"
measure uftrace_arguments "$calls" "${uftrace[@]}" -A add@arg1,arg2 ./with_mcount N
measure uftrace_integers "$calls" "${uftrace[@]}" -A add@arg1,arg2 -R add@retval ./with_mcount N
measure string $((calls / 10)) "${trace[@]}" CALLSPAN_VALUES=find ./with_values N string
measure uftrace_string $((calls / 10)) "${uftrace[@]}" -A find@arg1/s,arg2 -R find@retval \
  ./with_mcount N string

ratio off_with_probes off
ratio traced_with_probes traced
ratio integers traced
ratio integers uftrace_arguments
ratio integers uftrace_integers
ratio string uftrace_string
