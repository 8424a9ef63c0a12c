#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Runs the hazard programs under the pass in other builds than -O2. Run ./dev test first.
set -euo pipefail
cd "$(dirname "$0")/../.."

status=0
# usage: try_build FLAGS FILTER
try_build() {
  echo "== $1"
  CALLSPAN_TEST_FLAGS=$1 CALLSPAN_TEST_ENVIRONMENTS="time count" \
    build/dev/tests/programs_test --gtest_brief=1 --gtest_filter="$2" || status=1
}

for flags in -O0 "-O3 -g --callspan-lines" "-Os -fno-pie -no-pie -fexceptions"; do
  try_build "$flags" '*/pass_*'
done
for kind in full thin; do try_build "-flto=$kind -fuse-ld=lld" '*/pass_*:-*/pass_gcc_*'; done
try_build -flto '*/pass_gcc_*'
exit "$status"
