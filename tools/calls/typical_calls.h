// SPDX-License-Identifier: Apache-2.0
// Where the time of a typical call of a function goes.
#ifndef CALLSPAN_TOOLS_CALLS_TYPICAL_CALLS_H_
#define CALLSPAN_TOOLS_CALLS_TYPICAL_CALLS_H_

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/profile/folded_paths.h"
#include "tools/profile/profile.h"
#include "tools/stream/spans.h"
#include "tools/stream/tasks.h"

namespace callspan {

// The calls and self times of one path. Not whole numbers, since it may be a mean.
struct PathCost {
  static PathCost Of(const Span& span);

  // Adds `other` times `factor`.
  void Add(const PathCost& other, double factor = 1);
  double cpu_ns() const { return wall_ns - wait_ns - queued_ns; }

  double calls = 0;
  double wall_ns = 0;
  double wait_ns = 0;
  double preempted_ns = 0;
  double queued_ns = 0;
};

using PathCosts = std::unordered_map<PathId, PathCost>;

// Time in a queue is put down to the last call of the part before it. What that call did varies too
// much from task to task to be compared.
PathId QueuePathOf(const Tasks& tasks, const Task& task, const QueuedTime& time,
                   FoldedPaths& paths);
// Each time in a queue counts as a call.
void AddQueuedCosts(const Tasks& tasks, const Task& task, FoldedPaths& paths, PathCosts& costs);

// The calls of a function that have `level` calls of it above them. They never overlap.
struct Population {
  FunctionId function;
  uint32_t level;

  auto operator<=>(const Population&) const = default;
};

enum class TypicalBasis {
  kNone,        // There is no other call.
  kMiddleHalf,  // The mean of the calls between the quartiles.
  // The timeline has too few calls, and they may be the slowest. The mean of all the others, from
  // the totals.
  kNotKept,
};

struct TypicalCall {
  TypicalBasis basis = TypicalBasis::kNone;
  uint64_t count = 0;       // The calls that it is the mean of.
  uint64_t population = 0;  // The whole calls on the timeline.
  PathCosts costs;   // Paths start at the function. With kNotKept a figure may be below zero.
  PathCosts queued;  // Of a task, by QueuePathOf.
  // With kNotKept, the paths whose calls the timeline is likely to lack, as too short or not
  // timed. Callees come first.
  std::vector<PathId> off_timeline;
};

// In the order of `populations`, which are distinct. Takes at most two passes over the timeline.
absl::StatusOr<std::vector<TypicalCall>> FindTypicalCalls(
    Profile& profile, const Tasks& tasks, const std::vector<Population>& populations,
    FoldedPaths& paths);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_CALLS_TYPICAL_CALLS_H_
