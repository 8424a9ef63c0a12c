// SPDX-License-Identifier: Apache-2.0
// The `graph` view.
#ifndef CALLSPAN_TOOLS_REPORT_GRAPH_VIEW_H_
#define CALLSPAN_TOOLS_REPORT_GRAPH_VIEW_H_

#include <string>

#include "tools/base/json_writer.h"
#include "tools/profile/profile.h"
#include "tools/report/function_report.h"
#include "tools/report/text_table.h"

namespace callspan {

// The functions are those that `report` would list. The limit counts lines of text, and functions
// in JSON.
std::string GraphText(const Profile& profile, const ReportOptions& options, const TextStyle& style);
void WriteGraph(const Profile& profile, const ReportOptions& options, JsonWriter& json);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_REPORT_GRAPH_VIEW_H_
