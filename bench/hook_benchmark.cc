// SPDX-License-Identifier: Apache-2.0
// The cost of a call with many paths and with many threads. Build it with `callspan c++`, and
// choose the mode by the environment.
#include <benchmark/benchmark.h>

#include <cstdint>

namespace {

// 2^depth - 1 calls, each on a path of its own.
template <int kSide>
[[gnu::noinline]] void Branch(int64_t depth) {
  if (depth > 1) {
    Branch<0>(depth - 1);
    Branch<1>(depth - 1);
  }
  asm volatile("" : : "i"(kSide) : "memory");
}

void Calls(benchmark::State& state) {
  const int64_t depth = state.range(0);
  Branch<0>(depth);
  while (state.KeepRunningBatch((int64_t{1} << depth) - 1)) Branch<0>(depth);
}

void Floor(benchmark::State& state) {
  while (state.KeepRunningBatch(100)) {
    for (int i = 0; i < 100; ++i) asm volatile("rdtsc; rdtsc" : : : "rax", "rdx");
  }
}

BENCHMARK(Floor);
BENCHMARK(Calls)->Name("paths_63")->Arg(6)->Threads(1)->Threads(2)->Threads(16);
BENCHMARK(Calls)->Name("paths_131071")->Arg(17);

}  // namespace

BENCHMARK_MAIN();
