// SPDX-License-Identifier: Apache-2.0
// A call path, outermost function first, as text and as JSON.
#ifndef CALLSPAN_TOOLS_REPORT_PATH_REPORT_H_
#define CALLSPAN_TOOLS_REPORT_PATH_REPORT_H_

#include <string>
#include <vector>

#include "tools/base/json_writer.h"
#include "tools/profile/profile.h"
#include "tools/report/text_table.h"

namespace callspan {

// "a > b > c"; a long one loses its middle.
std::string PathText(const Profile& profile, const std::vector<FunctionId>& path);
// For cells of PathText. Where they do not fit, the outer functions go first.
Column PathColumn(const std::string& title);

// `path` and `path_ids`.
void WritePath(const Profile& profile, const std::vector<FunctionId>& path, JsonWriter& json);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_REPORT_PATH_REPORT_H_
