#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Runs all the hazard programs on AArch64 under qemu-user; the tests run a third of them.
# Run ./dev test first. Arguments go to the test program, such as --gtest_filter=...
set -euo pipefail
cd "$(dirname "$0")/../.."

if [[ ! -d build/dev/aarch64 ]]; then
  echo "build/dev has no runtime for AArch64: run ./dev test on x86-64" >&2
  exit 1
fi
CALLSPAN_TEST_EVERY_PROGRAM=1 build/dev/tests/programs_test --gtest_brief=1 \
  --gtest_filter='*/aarch64_*' "$@"
