#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# How soon `replay` fills a screen from 100 million calls, and `tui` answers keys on a million paths.
# shellcheck source=tests/trials/common.sh
source "$(dirname "$0")/../tests/trials/common.sh"
need_packages python3 time
use_build

callspan cc -O2 "$repository/bench/workloads/calls.c" -o calls
quietly callspan run --mode=trace -o calls.cspan -- ./calls 12500000
for option in --limit=50 '--no-fold --limit=50' --limit=all; do
  # shellcheck disable=SC2086 # One of them is two words.
  env time -f "replay $option: %e s, %U s of user time, %M KB" callspan replay calls.cspan $option >/dev/null
done
rm calls.cspan

python3 "$repository/bench/workloads/many_paths.py" 6 >paths.c
callspan cc -O0 -g paths.c -o paths
CALLSPAN_MODE=time CALLSPAN_OUT=paths.cspan quietly ./paths
# By time the first caller may be `main`, which cannot be unfolded.
python3 "$repository/bench/key_latency.py" callspan tui --sort=calls paths.cspan
