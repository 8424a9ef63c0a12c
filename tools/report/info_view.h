// SPDX-License-Identifier: Apache-2.0
// The `info` view.
#ifndef CALLSPAN_TOOLS_REPORT_INFO_VIEW_H_
#define CALLSPAN_TOOLS_REPORT_INFO_VIEW_H_

#include <cstddef>
#include <string>

#include "tools/base/json_writer.h"
#include "tools/profile/profile.h"
#include "tools/report/text_table.h"

namespace callspan {

// `limit` is on the processes, and on the threads of each.
std::string InfoText(const Profile& profile, size_t limit, const TextStyle& style);
void WriteInfo(const Profile& profile, size_t limit, JsonWriter& json);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_REPORT_INFO_VIEW_H_
