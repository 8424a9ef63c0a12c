#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Builds Lua and GoogleTest's own tests with the wrapper, through their own build systems, and
# checks that recording changes none of their results.
# usage: outside_projects.sh [--all]     --all builds every GoogleTest test, not a sample of six
source "$(dirname "$0")/common.sh"
need_packages googletest dpkg-dev make python3
use_build

try_lua() {
  local script=$repository/tests/trials/lua_exercise.lua source compiler mode calls
  fetch_source lua5.4
  source=$(echo lua-5.4*/)
  quietly make -C "$source" -j2 posix
  "$source/src/lua" "$script" >expected.txt
  for compiler in clang-19 gcc; do
    quietly make -C "$source" clean
    quietly make -C "$source" -j2 posix CC="callspan-cc --callspan-compiler=$compiler"
    for mode in time trace count; do
      callspan run --mode=$mode -o lua.cspan "$source/src/lua" "$script" 2>/dev/null |
        cmp - expected.txt || fail "Lua prints something else with $compiler in $mode mode"
      calls=$(calls_of luaB_yield lua.cspan)
      ((calls == 5000)) || fail "Lua yields 5000 times, not $calls, with $compiler in $mode mode"
      echo "ok: Lua, $compiler, $mode mode: $(calls_of '*' lua.cspan) calls"
    done
  done
}

# Prints each test's name and verdict.
verdicts() {
  { "$@" 2>&1 || true; } | sed -nE 's/^.*Test +#[0-9]+: ([^ ]+) [. *]*([A-Za-z]+).*/\1 \2/p' | sort
}

try_googletest() {
  local targets=(gtest_unittest googletest-death-test-test googletest-port-test gtest_stress_test
    googletest-filepath-test gtest_throw_on_failure_ex_test) filter
  filter="^($(IFS='|' && echo "${targets[*]}"))\$"
  if [[ ${1:-} == --all ]]; then targets=(all) filter=.; fi
  quietly env CC=callspan-cc CXX=callspan-c++ cmake -GNinja -S /usr/src/googletest -B gtest \
    -DBUILD_GMOCK=OFF -Dgtest_build_tests=ON
  quietly cmake --build gtest --parallel 2 --target "${targets[@]}"
  local ctest=(ctest --test-dir gtest -R "$filter")
  verdicts "${ctest[@]}" >plain.txt
  grep -q Passed plain.txt || fail "no GoogleTest test passes"
  verdicts callspan run -o gtest.cspan "${ctest[@]}" | diff plain.txt - ||
    fail "GoogleTest's results differ when recorded"
  (($(calls_of testing::TestInfo::Run gtest.cspan) > 0)) || fail "GoogleTest was not recorded"
  echo "ok: GoogleTest: $(grep -c Passed plain.txt) of $(wc -l <plain.txt) programs pass, recorded" \
    "or not: $(calls_of testing::TestInfo::Run gtest.cspan) tests, $(calls_of '*' gtest.cspan) calls"
}

try_lua
try_googletest "$@"
