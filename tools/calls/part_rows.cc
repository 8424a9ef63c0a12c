// SPDX-License-Identifier: Apache-2.0
#include "tools/calls/part_rows.h"

#include <algorithm>

namespace callspan {

PartRows ListParts(const Profile& profile, const Tasks& tasks, const Task& task, size_t limit) {
  std::vector<PartRow> rows;
  for (const TaskPart& part : task.parts) {
    rows.push_back({IdOf(profile, part), part.tid, part.start_ns, part.end_ns - part.start_ns,
                    part.wait_ns, 0, tasks.PathOf(part)});
  }
  for (const QueuedTime& time : task.QueuedTimes()) {
    if (time.after != nullptr)
      rows[time.after - task.parts.data()].queued_ns = time.end_ns - time.start_ns;
  }
  if (rows.size() <= limit) return {std::move(rows), 0};
  std::ranges::stable_sort(rows, std::greater(),
                           [](const PartRow& row) { return row.wall_ns + row.queued_ns; });
  rows.resize(limit);
  std::ranges::stable_sort(rows, {}, &PartRow::start_ns);
  return {std::move(rows), task.parts.size() - limit};
}

}  // namespace callspan
