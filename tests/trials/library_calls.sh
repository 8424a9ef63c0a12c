#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Runs all the hazard programs with --libcalls='*', with and without probes, on x86-64 and AArch64;
# the tests run some of them. Run ./dev test first.
set -euo pipefail
cd "$(dirname "$0")/../.."

export CALLSPAN_TEST_EVERY_PROGRAM=1
CALLSPAN_TEST_ENVIRONMENTS="libcalls libcalls_trace" build/dev/tests/programs_test --gtest_brief=1 \
  --gtest_filter='Programs/*:-*/*plain_gcc_*:*/*plain_no_plt_*'
build/dev/tests/programs_test --gtest_brief=1 --gtest_filter='*/*plain_gcc_*:*/*plain_no_plt_*'
