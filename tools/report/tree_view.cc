// SPDX-License-Identifier: Apache-2.0
#include "tools/report/tree_view.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "tools/report/cost_columns.h"
#include "tools/report/json_fields.h"

namespace callspan {
namespace {

// Deeper rows give their depth as a number.
constexpr size_t kMostIndentedLevels = 40;
constexpr size_t kWidthBesideIndent = 76;
constexpr size_t kFewestIndentedLevels = 8;

// `last_siblings` has an entry for the node and each of its ancestors below the top.
std::string Indent(const std::vector<bool>& last_siblings, size_t most_levels) {
  std::string indent;
  for (size_t level = 0; level < std::min(last_siblings.size(), most_levels); ++level) {
    if (level + 1 == last_siblings.size()) return indent + (last_siblings[level] ? "└ " : "├ ");
    indent += last_siblings[level] ? "  " : "│ ";
  }
  return indent.empty() ? "" : absl::StrCat(indent, "[", last_siblings.size() + 1, "] ");
}

}  // namespace

std::string TreeText(const Profile& profile, const TreeOptions& options, const TreeRows& tree,
                     const TextStyle& style) {
  const std::string headline = Headline(profile, style) + "\n";
  if (profile.nodes.empty()) return headline + NothingToShow(profile);

  const size_t most_levels =
      std::clamp((style.width - std::min(style.width, kWidthBesideIndent)) / 2,
                 kFewestIndentedLevels, kMostIndentedLevels);
  CostColumns costs(profile, options.sort, style);
  TextTable table(costs.Columns(options.callers ? "function, and its callers" : "function"));
  std::vector<bool> last_siblings;
  const TreeRow* previous = nullptr;
  for (const TreeRow& row : tree.rows) {
    if (previous == nullptr || previous->group != row.group)
      AddGroupHeading(profile, row.group, table);
    previous = &row;
    last_siblings.resize(row.depth);
    if (row.depth > 0) last_siblings.back() = row.last_sibling;
    const std::string name =
        profile.functions[row.function].label + (row.unclosed ? " (unclosed)" : "");
    table.AddRow(costs.Cells(row.costs, row.group, name), Emphasis::kNone,
                 Indent(last_siblings, most_levels));
  }
  return headline + table.Render(style) + MoreRowsNote(tree.hidden, "path", style) +
         costs.Legend() + costs.SharedCallsNote();
}

void WriteTree(const Profile& profile, const TreeOptions& options, const TreeRows& tree,
               JsonWriter& json) {
  json.Field("callers", options.callers).Field("corrected", profile.corrected);
  json.Key("nodes").BeginArray();
  std::vector<size_t> path;  // Ids are positions in the output.
  for (size_t id = 0; id < tree.rows.size(); ++id) {
    const TreeRow& row = tree.rows[id];
    path.resize(row.depth);
    json.BeginObject().Field("id", id).FieldIf(!path.empty(), "parent",
                                               path.empty() ? 0 : path.back());
    path.push_back(id);
    WriteName(profile, row.function, json);
    WriteCosts(profile.has, row.costs, json);
    WriteGroup(profile, row.group, json);
    json.Field("unclosed", row.unclosed).EndObject();
  }
  json.EndArray();
}

}  // namespace callspan
