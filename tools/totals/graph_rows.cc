// SPDX-License-Identifier: Apache-2.0
#include "tools/totals/graph_rows.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "tools/totals/call_graph.h"

namespace callspan {

GraphRows ChooseGraphRows(const Profile& profile, ReportOptions options) {
  options.group_by = GroupBy::kFunction;
  Listing functions = ChooseReportRows(profile, options).code;
  GraphRows graph = {{}, functions.hidden};
  std::map<std::pair<uint32_t, FunctionId>, size_t> positions;
  for (ReportRow& row : functions.rows) {
    positions[{row.group, row.function}] = graph.rows.size();
    graph.rows.push_back({std::move(row)});
  }
  std::vector<Edge> edges = CallEdges(profile);
  std::ranges::stable_sort(edges, std::greater(), [&](const Edge& edge) {
    return SortValue(profile.has, edge.costs, options.sort);
  });
  for (const Edge& edge : edges) {
    if (edge.caller == kNoFunction) continue;
    if (const auto callee = positions.find({edge.group, edge.callee}); callee != positions.end()) {
      graph.rows[callee->second].callers.push_back({edge.caller, edge.costs});
    }
    if (const auto caller = positions.find({edge.group, edge.caller}); caller != positions.end()) {
      graph.rows[caller->second].callees.push_back({edge.callee, edge.costs});
    }
  }
  return graph;
}

}  // namespace callspan
