// SPDX-License-Identifier: Apache-2.0
// Why a call took longer than a typical call of the same function.
#ifndef CALLSPAN_TOOLS_CALLS_EXPLAIN_H_
#define CALLSPAN_TOOLS_CALLS_EXPLAIN_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/calls/call_list.h"
#include "tools/calls/call_locks.h"
#include "tools/calls/other_threads.h"
#include "tools/calls/typical_calls.h"

namespace callspan {

enum class CauseKind { kMoreCalls, kMoreCpu, kWaiting, kPreempted, kQueued };

// "calls", "cpu", "waiting", "preempted" or "queued".
const char* CauseKindName(CauseKind kind);

// A call path with more self time than is typical. Recursion is folded.
struct Cause {
  std::vector<FunctionId> path;  // From the explained function down.
  CauseKind kind;                // With no CPU times, kMoreCpu stands for any slower call.
  PathCost actual;
  PathCost typical;

  int64_t extra_wall_ns() const;
  int64_t extra_cpu_ns() const;
  int64_t extra_queued_ns() const;
  int64_t extra_calls() const;
};

struct LongWait {
  std::vector<FunctionId> path;
  Wait wait;
  // The process's other threads, as far as the timeline has them; those elsewhere come first.
  std::vector<OtherThread> others;
  uint32_t thread;  // An index into Profile::threads.
  // No thread worked for the task. The path is where it left off, the thread is the one that took
  // it up again, and that thread is first among the others.
  bool is_queued = false;
};

struct Explanation {
  Call call;
  TypicalBasis basis = TypicalBasis::kNone;
  uint64_t typical_count = 0;  // The calls that the typical one is the mean of.
  PathCost typical;            // Summed over its paths.
  std::vector<Cause> causes;   // Largest first, up to the limit.
  size_t more_causes = 0;
  std::vector<LongWait> waits;          // The few longest that matter, longest first.
  std::vector<Call> calls_with_values;  // The few longest under it, longest first.
  std::vector<AwaitedLock> locks;       // Those whose waits matter.
};

// Takes at most five passes over the timeline, however many calls there are. The result is in the
// order of `ids`; an unknown one is an error. The profile must have no time range.
absl::StatusOr<std::vector<Explanation>> ExplainCalls(Profile& profile,
                                                      const std::vector<CallId>& ids,
                                                      size_t cause_limit = SIZE_MAX);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_CALLS_EXPLAIN_H_
