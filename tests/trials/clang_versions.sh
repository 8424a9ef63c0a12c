#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Builds the plugin for each supported Clang, and runs its tests and the hazard programs with each.
# usage: tests/trials/clang_versions.sh [VERSION...]
set -euo pipefail
cd "$(dirname "$0")/../.."

versions=("$@")
((${#versions[@]} > 0)) || versions=(19 14 22)
for version in "${versions[@]}"; do
  ./dev packages "clang-$version" "llvm-$version-dev" "libclang-rt-$version-dev" "lld-$version"
done

build=build/clang-versions
cmake --preset dev -B "$build" -DCALLSPAN_LLVM_VERSIONS="$(IFS=';' && echo "${versions[*]}")"
cmake --build "$build"
"$build/tests/plugin_test" --gtest_brief=1
CALLSPAN_TEST_EVERY_PROGRAM=1 "$build/tests/programs_test" --gtest_brief=1 \
  --gtest_filter='*/pass_*:*/clang*_pass_*'
