#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Records programs that use conda-forge's glibc 2.28, on x86-64. Run ./dev test first.
# usage: old_system.sh [FILTER]   (of the hazard programs; default '*/pass_*')
PRESET=${PRESET:-dev}
source "$(dirname "$0")/common.sh"
use_build
source "$repository/tests/trials/old_glibc.sh"
install_old_glibc

# usage: expect_row WHAT FUNCTION [REPORT-ARGUMENTS...]
expect_row() {
  callspan report --limit=all "${@:3}" 2>&1 | grep -F -- "$2" >/dev/null || fail "$1: $2 is missing"
  echo "ok: $1"
}

echo "== The runtime as it is built here"
program=$repository/bench/workloads/requests.cc
quietly callspan c++ -O2 "${old_flags[@]}" "$program" -o probed
quietly callspan c++ -O2 "${old_flags[@]}" -static "$program" -o static \
  -Wl,--whole-archive -lpthread -Wl,--no-whole-archive
quietly "$old_compiler-g++" -O2 -pthread "${old_loader[@]}" "$program" -o plain
quietly gcc "$repository/tests/trials/old_kernel.c" -o old_kernel
expect_calls "a program with probes" 8000 handle_request ./probed 2000
expect_calls "a static one" 8000 handle_request ./static 2000
for binary in plain static; do
  quietly callspan run --mode=sample -o sampled.cspan -- "./$binary" 10000
  expect_row "whole stacks of ./$binary" start_thread sampled.cspan
done
quietly callspan run --libcalls='*' -o libcalls.cspan -- ./plain 2000
[[ $(calls_of pthread_mutex_lock libcalls.cspan) == 8000 ]] || fail "library calls are miscounted"
echo "ok: library calls"
quietly callspan run --locks --allocations -o locks.cspan -- ./plain 2000
[[ $(callspan locks locks.cspan) == *cache_lock* ]] || fail "the lock is missing"
echo "ok: locks"
expect_row "allocations" look_up --sort=self-allocations locks.cspan

echo "== Without the system calls that Linux 4.18 lacks"
expect_calls "exact counts" 8000 handle_request ./old_kernel ./probed 2000
quietly ./old_kernel callspan run --budget=0.01% -o auto.cspan -- ./probed 10000
expect_row "auto says that it takes no samples" "before Linux 5.9" auto.cspan
quietly ./old_kernel callspan run --sample-clock=wall -o wall.cspan -- ./plain 10000
expect_row "the wall clock" flush_cache wall.cspan
for mode in time sample; do
  timeout 60 ./old_kernel ./probed 1000000 &
  sleep 0.5
  quietly ./old_kernel callspan attach "$(pgrep -P $!)" --mode=$mode --duration=500ms -o attached.cspan
  kill $!
  expect_row "attach in $mode mode" handle_request attached.cspan
done

echo "== The hazard programs, with a runtime that is built against glibc 2.28"
quietly cmake -S "$repository" -B runtime -G Ninja -DCMAKE_C_COMPILER="$old_compiler-gcc" \
  -DCMAKE_CXX_COMPILER="$old_compiler-g++" -DCALLSPAN_WERROR=ON -DCALLSPAN_BUILD_TOOLS=OFF \
  -DCALLSPAN_BUILD_PLUGIN=OFF -DCALLSPAN_BUILD_TESTS=OFF \
  -DCALLSPAN_DEMANGLER_HEADERS="$(llvm-config-19 --includedir)"
quietly cmake --build runtime --target callspan_runtime -j "${JOBS:-$(nproc)}"
CALLSPAN_TEST_FLAGS="${old_flags[*]} --callspan-runtime=$scratch/runtime/lib/callspan" \
  "$prefix/tests/programs_test" --gtest_brief=1 --gtest_filter="${1:-*/pass_*}:-*/pass_gcc_*"
