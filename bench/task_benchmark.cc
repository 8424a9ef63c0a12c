// SPDX-License-Identifier: Apache-2.0
// The cost of turning a thread from one task to another. Run it with
// CALLSPAN_ROOTS=request, in each mode.
#include <benchmark/benchmark.h>
#include <callspan/callspan.h>

#include <vector>

namespace {

// Each iteration leaves one task and enters the next, of so many in flight. A task has 16 parts.
void Switch(benchmark::State& state) {
  constexpr size_t kParts = 16;
  std::vector<callspan_task> tasks(state.range(0));
  while (state.KeepRunningBatch(static_cast<int64_t>(kParts * tasks.size()))) {
    for (callspan_task& task : tasks) task = callspan_task_begin("request");
    for (size_t part = 1; part <= kParts; ++part) {
      for (const callspan_task task : tasks) {
        callspan_task_enter(task);
        (part == kParts ? callspan_task_end : callspan_task_leave)(task);
      }
    }
  }
}
BENCHMARK(Switch)->Arg(100)->Arg(100'000);

}  // namespace

BENCHMARK_MAIN();
