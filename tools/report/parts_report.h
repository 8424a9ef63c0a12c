// SPDX-License-Identifier: Apache-2.0
// The parts of a task, for `show`.
#ifndef CALLSPAN_TOOLS_REPORT_PARTS_REPORT_H_
#define CALLSPAN_TOOLS_REPORT_PARTS_REPORT_H_

#include <cstdint>
#include <string>

#include "tools/base/json_writer.h"
#include "tools/calls/part_rows.h"
#include "tools/report/text_table.h"

namespace callspan {

// Empty if there are none. `start_ns` is the task's.
std::string PartsText(const Profile& profile, const PartRows& parts, uint64_t start_ns,
                      const TextStyle& style);
void WriteParts(const Profile& profile, const PartRows& parts, JsonWriter& json);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_REPORT_PARTS_REPORT_H_
