// SPDX-License-Identifier: Apache-2.0
// What one call did. Memory grows with the rows of the result, not with the calls under it.
#ifndef CALLSPAN_TOOLS_CALLS_CALL_SUBTREE_H_
#define CALLSPAN_TOOLS_CALLS_CALL_SUBTREE_H_

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/calls/call_list.h"
#include "tools/calls/part_rows.h"

namespace callspan {

// One call, the calls of one function by one caller, or a sum of short calls.
struct SubtreeRow {
  uint64_t cpu_ns() const { return wall_ns - wait_ns - queued_ns; }
  uint64_t blocked_ns() const { return wait_ns - std::min(wait_ns, preempted_ns); }

  NodeId parent = kNoNode;
  uint32_t depth = 0;
  FunctionId function = kNoFunction;  // kNoFunction for short calls of several functions.
  uint64_t calls = 0;
  uint64_t start_ns = 0;  // Of the first.
  uint64_t wall_ns = 0;
  uint64_t self_wall_ns = 0;  // A sum of short calls has no rows below it, so all its time is self.
  uint64_t wait_ns = 0;
  uint64_t preempted_ns = 0;
  uint64_t queued_ns = 0;  // Only in the first row, of a task.
  uint64_t thrown = 0;     // How many of the calls.
  uint8_t flags = 0;       // The SpanFlags of any of them.
  uint64_t slowest_ns = 0;
  CallId slowest_id = {};
  CallValues slowest_values = {};
};

struct SubtreeMarker {
  uint64_t time_ns;
  FunctionId function;
  std::string text;  // Any bytes.
};

struct CallSubtree {
  Call call;
  std::vector<FunctionId> callers;  // Outermost first.
  std::vector<SubtreeRow> rows;     // In preorder, siblings by their first call.
  uint64_t min_ns = 0;              // Shorter rows were summed.
  std::vector<SubtreeMarker> markers;
  uint64_t more_markers = 0;
  PartRows parts;  // Empty unless the call is a task.
};

struct SubtreeOptions {
  bool fold = true;  // Otherwise each call has a row, in the order of time.
  uint64_t min_ns = 0;
  // Raises the minimum time until about this many rows are left.
  size_t limit = SIZE_MAX;
};

absl::StatusOr<CallSubtree> ReadCallSubtree(Profile& profile, const CallId& id,
                                            const SubtreeOptions& options);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_CALLS_CALL_SUBTREE_H_
