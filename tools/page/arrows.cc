// SPDX-License-Identifier: Apache-2.0
#include "tools/page/arrows.h"

#include <algorithm>

#include "tools/page/columns.h"

namespace callspan::page {
namespace {

constexpr size_t kMaxArrows = 20'000;

struct Arrow {
  uint32_t session;
  uint32_t from_thread;
  uint64_t from_ns;
  uint32_t to_thread;
  uint64_t to_ns;
};

// Each part follows the earlier one that lasted longest, so threads that work side by side all
// follow the part that started them.
void AddArrows(const Task& task, uint32_t session, std::vector<Arrow>& arrows) {
  const TaskPart* latest = task.parts.data();
  for (size_t i = 1; i < task.parts.size() && arrows.size() < kMaxArrows; ++i) {
    const TaskPart& part = task.parts[i];
    arrows.push_back({session, latest->thread, std::min(latest->end_ns, part.start_ns), part.thread,
                      part.start_ns});
    if (part.end_ns >= latest->end_ns) latest = &part;
  }
}

}  // namespace

void WriteArrows(const Tasks& tasks, const std::vector<Call>& sessions, JsonWriter& json) {
  std::vector<Arrow> arrows;
  for (uint32_t row = 0; row < sessions.size(); ++row) {
    const Task* task = tasks.Find(sessions[row].id.process, sessions[row].task);
    if (task != nullptr) AddArrows(*task, row, arrows);
  }
  json.Key("arrows").BeginObject();
  WriteColumn(json, "session", arrows, &Arrow::session);
  WriteColumn(json, "fromThread", arrows, &Arrow::from_thread);
  WriteColumn(json, "from", arrows, &Arrow::from_ns);
  WriteColumn(json, "toThread", arrows, &Arrow::to_thread);
  WriteColumn(json, "to", arrows, &Arrow::to_ns);
  json.EndObject();
}

}  // namespace callspan::page
