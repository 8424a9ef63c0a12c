#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Runs the hazard programs under the pass in other builds than -O2. Run ./dev test first.
set -euo pipefail
cd "$(dirname "$0")/../.."

status=0
for flags in -O0 "-O3 -g --callspan-lines" "-Os -fno-pie -no-pie -fexceptions" \
  "-flto=full -fuse-ld=lld" "-flto=thin -fuse-ld=lld"; do
  echo "== $flags"
  CALLSPAN_TEST_FLAGS=$flags CALLSPAN_TEST_ENVIRONMENTS="time count" \
    build/dev/tests/programs_test --gtest_brief=1 --gtest_filter='*/pass_*' || status=1
done
exit "$status"
