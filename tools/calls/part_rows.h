// SPDX-License-Identifier: Apache-2.0
// The parts of one task, with the time that it was queued before each.
#ifndef CALLSPAN_TOOLS_CALLS_PART_ROWS_H_
#define CALLSPAN_TOOLS_CALLS_PART_ROWS_H_

#include <cstdint>
#include <vector>

#include "tools/stream/tasks.h"

namespace callspan {

struct PartRow {
  uint64_t cpu_ns() const { return wall_ns - wait_ns; }

  CallId id;
  uint32_t tid;
  uint64_t start_ns;
  uint64_t wall_ns;
  uint64_t wait_ns;
  uint64_t queued_ns;
  std::vector<FunctionId> last_path;  // As TaskPart::last_path.
};

struct PartRows {
  std::vector<PartRow> rows;  // By their start.
  size_t more = 0;
};

// Past the limit, the parts are those that took longest, with their time in the queue.
PartRows ListParts(const Profile& profile, const Tasks& tasks, const Task& task, size_t limit);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_CALLS_PART_ROWS_H_
