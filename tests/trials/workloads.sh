#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Checks the output and the counts of all four workloads against callgrind on their plain builds.
# Run ./dev test first.
set -euo pipefail
cd "$(dirname "$0")/../.."

./dev packages valgrind duktape-dev nlohmann-json3-dev
build/dev/tests/plugin_test --gtest_also_run_disabled_tests --gtest_filter='*Workloads*'
