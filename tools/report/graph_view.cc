// SPDX-License-Identifier: Apache-2.0
#include "tools/report/graph_view.h"

#include <algorithm>

#include "tools/base/units.h"
#include "tools/report/cost_columns.h"
#include "tools/report/json_fields.h"

namespace callspan {
namespace {

// On each side of a function, when several must share the screen.
constexpr size_t kFewEdges = 4;

void WriteNeighbors(const Profile& profile, const char* key, const std::vector<Neighbor>& neighbors,
                    JsonWriter& json) {
  json.Key(key).BeginArray();
  for (const Neighbor& neighbor : neighbors) {
    json.BeginObject();
    WriteName(profile, neighbor.function, json);
    WriteCosts(profile.has, neighbor.costs, json);
    json.EndObject();
  }
  json.EndArray();
}

}  // namespace

std::string GraphText(const Profile& profile, const ReportOptions& options, const GraphRows& graph,
                      const TextStyle& style) {
  const std::string headline = Headline(profile, style) + "\n";
  if (profile.nodes.empty()) return headline + NothingToShow(profile);
  size_t hidden = graph.hidden;
  const size_t most_edges = options.limit == kNoLimit || graph.rows.size() == 1
                                ? std::max(options.limit / 2, kFewEdges)
                                : kFewEdges;
  CostColumns costs(profile, options.sort, style);
  TextTable table(costs.Columns("function, between its callers and callees"));
  size_t first_line = 0;
  const ReportRow* previous = nullptr;
  for (const GraphRow& row : graph.rows) {
    if (previous == nullptr || previous->group != row.group) {
      AddGroupHeading(profile, row.group, table);
      first_line = table.size();
    } else if (table.size() - first_line + kFewEdges > options.limit) {
      ++hidden;
      continue;
    } else {
      table.AddLine("");
    }
    previous = &row;
    const auto add = [&](const std::vector<Neighbor>& neighbors, const char* indent,
                         const char* noun) {
      const size_t shown = std::min(neighbors.size(), most_edges);
      for (size_t i = 0; i < shown; ++i) {
        table.AddRow(costs.Cells(neighbors[i].costs, row.group,
                                 profile.functions[neighbors[i].function].label),
                     Emphasis::kNone, indent);
      }
      if (shown == neighbors.size()) return;
      std::vector<std::string> cells(costs.Columns("").size());
      cells.back() = FormatCount(neighbors.size() - shown, noun);
      table.AddRow(std::move(cells), Emphasis::kDim, indent);
    };
    add(row.callers, "  from ", "more caller");
    table.AddRow(costs.Cells(row.costs, row.group, row.name), Emphasis::kBold);
    add(row.callees, "  to ", "more callee");
  }
  return headline + table.Render(style) + MoreRowsNote(hidden, "function", style) + costs.Legend() +
         costs.SharedCallsNote();
}

void WriteGraph(const Profile& profile, const GraphRows& graph, JsonWriter& json) {
  json.Field("corrected", profile.corrected).Key("functions").BeginArray();
  for (const GraphRow& row : graph.rows) {
    json.BeginObject();
    WriteFunction(profile, row.function, json);
    WriteCosts(profile.has, row.costs, json);
    WriteGroup(profile, row.group, json);
    WriteNeighbors(profile, "callers", row.callers, json);
    WriteNeighbors(profile, "callees", row.callees, json);
    json.EndObject();
  }
  json.EndArray();
}

}  // namespace callspan
