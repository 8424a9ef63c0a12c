#!/bin/bash
# SPDX-License-Identifier: Apache-2.0
# Reads and merges 1,000 and 10,000 recordings, and prints the CPU time and memory that it takes.
# shellcheck source=tests/trials/common.sh
source "$(dirname "$0")/common.sh"
need_packages time
use_build

recording=$repository/tests/golden/v1/time.cspan
calls=$(calls_of '*' "$recording")

measure() { /usr/bin/time -f "$count recordings, $1: %U s user, %S s system, %M KiB" callspan "$@" 2>&1 >/dev/null | tail -n 1; }

for count in 1000 10000; do
  mkdir "$count"
  # shellcheck disable=SC2016 # The inner shell expands these.
  seq -f "$count/%.0f.cspan" "$count" | xargs -n 500 sh -c 'tee "$@" <"$0" >/dev/null' "$recording"
  measure report "$count"
  measure merge -o "$count.cspan" "$count"
  [[ $(calls_of '*' "$count.cspan" 2>/dev/null) == $((count * calls)) ]] || fail "merging $count recordings lost calls"
done
