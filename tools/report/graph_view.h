// SPDX-License-Identifier: Apache-2.0
// The `graph` view.
#ifndef CALLSPAN_TOOLS_REPORT_GRAPH_VIEW_H_
#define CALLSPAN_TOOLS_REPORT_GRAPH_VIEW_H_

#include <string>

#include "tools/base/json_writer.h"
#include "tools/profile/profile.h"
#include "tools/report/text_table.h"
#include "tools/totals/graph_rows.h"

namespace callspan {

// Ends each group once it has taken the limit in lines.
std::string GraphText(const Profile& profile, const ReportOptions& options, const GraphRows& graph,
                      const TextStyle& style);
void WriteGraph(const Profile& profile, const GraphRows& graph, JsonWriter& json);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_REPORT_GRAPH_VIEW_H_
