#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Prints what --locks adds to an uncontended lock and unlock, in a program without probes, beside
# uftrace's tracing of the same library calls.
source "$(dirname "$0")/../tests/trials/common.sh"
need_packages uftrace
use_build

cc -O2 -pthread "$repository/bench/workloads/locks.c" -o locks

# usage: row LABEL ARGUMENTS...
row() {
  local plain recorded traced
  plain=$(./locks "${@:2}")
  recorded=$(callspan run --locks -o locks.cspan -- ./locks "${@:2}" 2>errors) || fail "$(<errors)"
  traced=$(uftrace record --force --no-event -d trace ./locks "${@:2}")
  awk -v label="$1" -v plain="$plain" -v recorded="$recorded" -v traced="$traced" 'BEGIN {
    printf "| %s | %.1f | %+.1f | %+.0f |\n", label, plain, recorded - plain, traced - plain }'
}

# shellcheck disable=SC2016 # The backquotes are Markdown.
echo '| ns a pair | Plain | `--locks` | uftrace |'
echo '|---|--:|--:|--:|'
row "Mutex" mutex threads
row "Mutex, in a process with one thread" mutex
row "A new mutex each time" new threads
row "Read lock" read threads
row "Write lock" write threads
