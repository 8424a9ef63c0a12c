// SPDX-License-Identifier: Apache-2.0
#include "tools/report/subtree_report.h"

#include "absl/strings/str_cat.h"
#include "tools/base/units.h"
#include "tools/report/call_report.h"
#include "tools/report/json_fields.h"
#include "tools/report/parts_report.h"
#include "tools/report/path_report.h"
#include "tools/report/value_report.h"

namespace callspan {
namespace {

constexpr uint32_t kDeepestIndent = 30;

std::string Indent(uint32_t depth) {
  const std::string spaces(size_t{2} * std::min(depth, kDeepestIndent), ' ');
  return depth > kDeepestIndent ? absl::StrCat(spaces, "(", depth, ") ") : spaces;
}

std::string RowName(const Profile& profile, const SubtreeRow& row) {
  std::string name = row.function == kNoFunction ? "(" + FormatCount(row.calls, "short call") + ")"
                                                 : profile.functions[row.function].label;
  if (row.function != kNoFunction && row.calls > 1) absl::StrAppend(&name, " x", row.calls);
  if (row.function != kNoFunction && !row.slowest_values.empty())
    absl::StrAppend(&name, row.calls > 1 ? ", slowest " : "", row.slowest_values.Text());
  if (row.thrown == 0 || row.thrown == row.calls) return name + SpanFlagsText(row.flags);
  return absl::StrCat(name, " [", row.thrown, " thrown]", SpanFlagsText(row.flags & ~kSpanThrown));
}

std::string RowsText(const Profile& profile, const CallSubtree& subtree, const TextStyle& style) {
  std::vector<Column> columns = {{"after"}, {"wall"}, {"self"}};
  if (profile.has.cpu) columns.insert(columns.end(), {{"cpu"}, {"blocked"}, {"preempted"}});
  columns.insert(columns.end(), {{"id"}, {"function", Align::kLeft}});
  TextTable table(std::move(columns));
  for (const SubtreeRow& row : subtree.rows) {
    std::vector<std::string> cells = {FormatDuration(row.start_ns - subtree.call.start_ns),
                                      FormatDuration(row.wall_ns),
                                      FormatDuration(row.self_wall_ns)};
    if (profile.has.cpu) {
      cells.insert(cells.end(), {FormatDuration(row.cpu_ns()), FormatDuration(row.blocked_ns()),
                                 FormatDuration(row.preempted_ns)});
    }
    cells.insert(cells.end(), {row.slowest_id.ToString(), RowName(profile, row)});
    table.AddRow(std::move(cells), row.wall_ns < subtree.min_ns ? Emphasis::kDim : Emphasis::kNone,
                 Indent(row.depth));
    if (!row.slowest_values.empty()) table.KeepWhole();
  }
  return table.Render(style);
}

std::string MarkersText(const Profile& profile, const CallSubtree& subtree,
                        const TextStyle& style) {
  if (subtree.markers.empty()) return "";
  TextTable table({{"after"}, {"in", Align::kLeft}, {"marker", Align::kLeft}});
  for (const SubtreeMarker& marker : subtree.markers) {
    table.AddRow({FormatDuration(marker.time_ns - subtree.call.start_ns),
                  profile.functions[marker.function].label, marker.text});
  }
  return "\n" + table.Render(style) + MoreRowsNote(subtree.more_markers, "marker", style);
}

void WriteRow(const Profile& profile, const SubtreeRow& row, JsonWriter& json) {
  json.FieldIf(row.parent != kNoNode, "parent", uint32_t{row.parent});
  if (row.function == kNoFunction) {
    json.Key("function_id").Null().Field("name", "(short calls)");
  } else {
    WriteName(profile, row.function, json);
  }
  json.Field("calls", row.calls).Field("start_ns", row.start_ns).Field("wall_ns", row.wall_ns);
  json.Field("self_wall_ns", row.self_wall_ns);
  json.FieldIf(profile.has.cpu, "cpu_ns", row.cpu_ns());
  json.FieldIf(profile.has.cpu, "wait_ns", row.wait_ns);
  json.FieldIf(profile.has.cpu, "preempted_ns", row.preempted_ns);
  json.Field("slowest_id", row.slowest_id.ToString()).Field("slowest_wall_ns", row.slowest_ns);
  WriteCallValues(row.slowest_values, json);
  json.Field("thrown_calls", row.thrown);
  WriteSpanFlags(row.flags, json);
}

}  // namespace

std::string SubtreeText(const Profile& profile, const CallSubtree& subtree,
                        const TextStyle& style) {
  std::string text = CallHeading(profile, subtree.call, style);
  if (!subtree.callers.empty()) text += "Called from " + PathText(profile, subtree.callers) + "\n";
  text += "\n" + RowsText(profile, subtree, style);
  if (subtree.min_ns != 0) {
    text += style.Dim("Rows under " + FormatDuration(subtree.min_ns) +
                      " are summed with what they call: --limit=all or --min-time shows more") +
            "\n";
  }
  return text + PartsText(profile, subtree.parts, subtree.call.start_ns, style) +
         MarkersText(profile, subtree, style);
}

void WriteSubtree(const Profile& profile, const CallSubtree& subtree, JsonWriter& json) {
  json.Key("call").BeginObject();
  WriteCall(profile, subtree.call, json);
  json.EndObject().Key("callers").BeginObject();
  WritePath(profile, subtree.callers, json);
  json.EndObject().Field("min_time_ns", subtree.min_ns).Key("nodes").BeginArray();
  for (size_t id = 0; id < subtree.rows.size(); ++id) {
    json.BeginObject().Field("id", id);
    WriteRow(profile, subtree.rows[id], json);
    json.EndObject();
  }
  json.EndArray();
  WriteParts(profile, subtree.parts, json);
  json.Key("markers").BeginArray();
  for (const SubtreeMarker& marker : subtree.markers) {
    json.BeginObject().Field("time_ns", marker.time_ns).Field("text", marker.text);
    WriteName(profile, marker.function, json);
    json.EndObject();
  }
  json.EndArray();
}

}  // namespace callspan
