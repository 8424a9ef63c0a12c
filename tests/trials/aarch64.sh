#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Cross-builds the runtime for AArch64, and runs the hazard programs on it under qemu-user, with the
# pass and with GCC's hooks. Arguments go to the test program, such as --gtest_filter=...
# shellcheck source=tests/trials/common.sh
source "$(dirname "$0")/common.sh"
need_packages g++-aarch64-linux-gnu qemu-user
PRESET=${PRESET:-dev} use_build
[[ -x $prefix/tests/programs_test ]] || fail "there is no $prefix/tests/programs_test: run ./dev test"

target=aarch64-linux-gnu
cross=$repository/build/aarch64
quietly cmake -S "$repository" -B "$cross" -G Ninja --toolchain "$repository/cmake/$target.cmake" \
  -DCALLSPAN_BUILD_TOOLS=OFF -DCALLSPAN_BUILD_PLUGIN=OFF -DCALLSPAN_BUILD_TESTS=OFF -DCALLSPAN_WERROR=ON
quietly cmake --build "$cross" --target callspan_runtime

# docs/front-ends.md says why a mode is left out.
CALLSPAN_TEST_MODES=${CALLSPAN_TEST_MODES:-time trace} CALLSPAN_TEST_TARGET=$target \
  CALLSPAN_TEST_EMULATOR="qemu-aarch64 -L /usr/$target" \
  CALLSPAN_TEST_FLAGS="--callspan-runtime=$cross/lib/callspan ${CALLSPAN_TEST_FLAGS:-}" \
  "$prefix/tests/programs_test" --gtest_brief=1 \
  --gtest_filter='*/pass_*:*/functions_gcc_*' "$@"
