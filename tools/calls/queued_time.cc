// SPDX-License-Identifier: Apache-2.0
#include "tools/calls/queued_time.h"

#include <algorithm>

namespace callspan {

std::vector<QueueCause> CompareQueuedTimes(const Tasks& tasks, const Task& task,
                                           const PathCosts& typical, FoldedPaths& paths) {
  PathCosts actual;
  AddQueuedCosts(tasks, task, paths, actual);
  std::vector<QueueCause> causes;
  for (const QueuedTime& time : LongestQueuedTimes(task)) {
    const auto cost = actual.extract(QueuePathOf(tasks, task, time, paths));
    if (cost.empty()) continue;
    const auto usual = typical.find(cost.key());
    causes.push_back({PathBefore(tasks, task, time), cost.mapped(),
                      usual != typical.end() ? usual->second : PathCost()});
  }
  return causes;
}

std::vector<FunctionId> PathBefore(const Tasks& tasks, const Task& task, const QueuedTime& time) {
  return time.before != nullptr ? tasks.PathOf(*time.before) : std::vector{task.totals.function};
}

std::vector<QueuedTime> LongestQueuedTimes(const Task& task) {
  std::vector<QueuedTime> times = task.QueuedTimes();
  std::ranges::stable_sort(times, std::greater(),
                           [](const QueuedTime& time) { return time.end_ns - time.start_ns; });
  return times;
}

}  // namespace callspan
