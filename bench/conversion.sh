#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Times turning the same calls into Chrome's JSON, with none left out, by callspan, uftrace and
# llvm-xray. Prints `name value` lines. A time is the least CPU time of three runs, user and system,
# with the writing of the file.
# usage: bench/conversion.sh [CALLS]
# shellcheck source=tests/trials/common.sh
source "$(dirname "$0")/../tests/trials/common.sh"

rounds=$((${1:-2000000} / 8))
calls=$((rounds * 8 + 1))
need_packages uftrace llvm-19 libclang-rt-19-dev libbenchmark-dev python3 >&2
use_build
source_file=$repository/bench/workloads/calls.c

callspan cc -O2 "$source_file" -o with_callspan
quietly callspan run --mode=trace -o calls.cspan -- ./with_callspan "$rounds"
clang-19 -O2 -pg "$source_file" -o with_mcount
quietly uftrace record --no-libcall --no-event ./with_mcount "$rounds"
clang-19 -O2 -fxray-instrument -fxray-instruction-threshold=1 "$source_file" -o with_sleds
XRAY_OPTIONS='patch_premain=true xray_mode=xray-basic' \
  XRAY_BASIC_OPTIONS='func_duration_threshold_us=0' quietly ./with_sleds "$rounds"

declare -A seconds
# usage: measure NAME PATTERN COMMAND...; the output must have the pattern once for each call.
measure() {
  local TIMEFORMAT='%3U %3S' found
  for _ in 1 2 3; do
    rm -f output
    { time "${@:3}" >output 2>errors; } 2>>"$1.times" || fail "$1: $(<errors)"
  done
  if [[ -n $2 ]]; then
    found=$(grep -cE "$2" output)
    # XRay's last buffer may not have been written.
    ((found <= calls && found >= calls - 1024)) || fail "$1 wrote $found of $calls calls"
  fi
  seconds[$1]=$(awk '{ print $1 + $2 }' "$1.times" | sort -g | head -n 1)
  awk -v name="$1" -v seconds="${seconds[$1]}" -v bytes="$(stat -c %s output)" -v calls="$calls" 'BEGIN {
    printf "%s_ns_per_call %.1f\n%s_bytes_per_call %.1f\n", name, seconds * 1e9 / calls, name, bytes / calls
  }'
}

echo "calls $calls"
export_all=(callspan export calls.cspan --max-size=none)
measure chrome '"ph":"[XB]"' "${export_all[@]}" --format=chrome
measure speedscope '"type":"O"' "${export_all[@]}" --format=speedscope
measure perfetto '' "${export_all[@]}" --format=perfetto
measure uftrace '"ph":"B"' uftrace dump --chrome
measure xray '"ph" *: *"B"' llvm-xray-19 convert --symbolize --instr_map=with_sleds \
  --output-format=trace_event xray-log.*

for ours in chrome perfetto; do
  for peer in uftrace xray; do
    awk -v name="${ours}_speedup_over_$peer" -v ours="${seconds[$ours]}" -v peer="${seconds[$peer]}" \
      'BEGIN { printf "%s %.1f\n", name, peer / ours }'
  done
done

quietly cmake -B "$prefix" -S "$repository" -DCALLSPAN_BUILD_BENCH=ON
quietly cmake --build "$prefix" --target decode_benchmark
"$prefix/bench/decode_benchmark" --benchmark_format=json calls.cspan | python3 -c '
import json, sys
for row in json.load(sys.stdin)["benchmarks"]:
    print("decode_to_%s_million_events_per_s %.0f" % (row["name"], row["items_per_second"] / 1e6))'
