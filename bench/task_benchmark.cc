// SPDX-License-Identifier: Apache-2.0
// The cost of turning a thread from one task to another. Run it with
// CALLSPAN_ROOTS=request, in each mode.
#include <benchmark/benchmark.h>
#include <callspan/callspan.h>

#include <vector>

namespace {

constexpr size_t kParts = 16;

void RunAll(std::vector<callspan_task>& tasks) {
  for (callspan_task& task : tasks) task = callspan_task_begin("request");
  for (size_t part = 1; part <= kParts; ++part) {
    for (const callspan_task task : tasks) {
      callspan_task_enter(task);
      (part == kParts ? callspan_task_end : callspan_task_leave)(task);
    }
  }
}

// Each iteration leaves one task and enters the next, of so many in flight. The first round, which
// touches new memory, is not timed.
void Switch(benchmark::State& state) {
  std::vector<callspan_task> tasks(state.range(0));
  RunAll(tasks);
  while (state.KeepRunningBatch(static_cast<int64_t>(kParts * tasks.size()))) RunAll(tasks);
}

// Two readings of the clock, which no switch can do without.
void Floor(benchmark::State& state) {
  while (state.KeepRunningBatch(100)) {
    for (int i = 0; i < 100; ++i) asm volatile("rdtsc; rdtsc" : : : "rax", "rdx");
  }
}

BENCHMARK(Floor);
BENCHMARK(Switch)->Arg(100)->Arg(100'000);

}  // namespace

BENCHMARK_MAIN();
