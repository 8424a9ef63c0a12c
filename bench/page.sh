#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# The size and speed of `callspan html` pages: a trace of 20 million calls, and 100,000 paths.
# shellcheck source=tests/trials/common.sh
source "$(dirname "$0")/../tests/trials/common.sh"
need_packages chromium nlohmann-json3-dev
use_build
page=$repository/web
[[ -d $page/node_modules ]] || quietly npm ci --prefix "$page"

measure() {
  local TIMEFORMAT='written in %R s, with %U s of user time'
  echo "== $1: $(calls_of '*' "$1") calls"
  time callspan html "$1" -o page.html
  node "$page/tests/measure.js" page.html
}

callspan c++ -O2 -g "$repository/bench/workloads/json.cc" -o json
quietly callspan run -o one.cspan -- ./json 1
quietly callspan run -o json.cspan --mode=trace -- ./json $((20000000 / $(calls_of '*' one.cspan) + 1))
measure json.cspan

python3 "$repository/bench/workloads/many_paths.py" 5 >paths.c
callspan cc -O0 paths.c -o paths
quietly callspan run -o paths.cspan --mode=trace -- ./paths
measure paths.cspan
