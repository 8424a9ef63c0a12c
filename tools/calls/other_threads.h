// SPDX-License-Identifier: Apache-2.0
// What the other threads of a process were in while one waited.
#ifndef CALLSPAN_TOOLS_CALLS_OTHER_THREADS_H_
#define CALLSPAN_TOOLS_CALLS_OTHER_THREADS_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/profile/profile.h"
#include "tools/stream/spans.h"

namespace callspan {

struct ThreadInterval {
  uint32_t thread;  // An index into Profile::threads.
  uint64_t start_ns;
  uint64_t end_ns;
  bool includes_own = false;  // `thread` itself is looked at too.
};

// A call path in which a thread spent a tenth of an interval, or more of it than in any other.
struct OtherThread {
  uint32_t thread;
  uint32_t tid;
  std::vector<FunctionId> path;  // Outermost first, with recursion folded.
  CallId id;                     // Its longest stay there.
  uint64_t overlap_ns;
  uint64_t wait_ns;  // The part of that in which it was off the CPU too.
  uint64_t preempted_ns;
};

// For each interval, the threads that have calls on the timeline during it. One pass.
absl::StatusOr<std::vector<std::vector<OtherThread>>> FindOtherThreads(
    Profile& profile, const std::vector<ThreadInterval>& intervals);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_CALLS_OTHER_THREADS_H_
