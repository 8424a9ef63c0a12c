#!/bin/bash
# SPDX-License-Identifier: Apache-2.0
# Reads and merges 1,000 and 10,000 recordings, and prints the CPU time and memory that it takes.
# shellcheck source=tests/trials/common.sh
source "$(dirname "$0")/common.sh"
need_packages python3 time
use_build

recording=$repository/tests/golden/v1/time.cspan
calls=$(calls_of '*' "$recording")

measure() { /usr/bin/time -f "$count recordings, $1: %U s user, %S s system, %M KiB" callspan "$@" 2>&1 >/dev/null | tail -n 1; }

for count in 1000 10000; do
  mkdir "$count"
  # Copies of one process would count once, so each gets a pid of its own.
  python3 - "$recording" "$count" <<'END'
import struct, sys
copy = bytearray(open(sys.argv[1], "rb").read())
for pid in range(1, int(sys.argv[2]) + 1):
    struct.pack_into("<I", copy, 136, pid)  # Process::pid, after the headers of the file and the chunk.
    open(f"{sys.argv[2]}/{pid}.cspan", "wb").write(copy)
END
  measure report "$count"
  measure merge -o "$count.cspan" "$count"
  [[ $(calls_of '*' "$count.cspan" 2>/dev/null) == $((count * calls)) ]] || fail "merging $count recordings lost calls"
done
