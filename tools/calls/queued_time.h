// SPDX-License-Identifier: Apache-2.0
// The time in which no thread worked for a task, as a cause of its slowness.
#ifndef CALLSPAN_TOOLS_CALLS_QUEUED_TIME_H_
#define CALLSPAN_TOOLS_CALLS_QUEUED_TIME_H_

#include <cstdint>
#include <vector>

#include "tools/calls/typical_calls.h"
#include "tools/stream/tasks.h"

namespace callspan {

// The times in a queue that follow one of the task's calls.
struct QueueCause {
  std::vector<FunctionId> path;  // Where the task left off before the longest of them.
  PathCost actual;
  PathCost typical;
};

std::vector<QueueCause> CompareQueuedTimes(const Tasks& tasks, const Task& task,
                                           const PathCosts& typical, FoldedPaths& paths);

// Where the task left off; only its function if it had not begun.
std::vector<FunctionId> PathBefore(const Tasks& tasks, const Task& task, const QueuedTime& time);

// Longest first.
std::vector<QueuedTime> LongestQueuedTimes(const Task& task);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_CALLS_QUEUED_TIME_H_
