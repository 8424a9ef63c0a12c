// SPDX-License-Identifier: Apache-2.0
#include "tools/report/parts_report.h"

#include "tools/base/units.h"
#include "tools/report/path_report.h"

namespace callspan {

std::string PartsText(const Profile& profile, const PartRows& parts, uint64_t start_ns,
                      const TextStyle& style) {
  if (parts.rows.empty()) return "";
  std::vector<Column> columns = {{"queued"}, {"after"}, {"wall"}};
  if (profile.has.cpu) columns.push_back({"cpu"});
  columns.insert(columns.end(), {{"thread"}, {"part"}, PathColumn("left off in")});
  TextTable table(std::move(columns));
  for (const PartRow& part : parts.rows) {
    std::vector<std::string> cells = {FormatDuration(part.queued_ns),
                                      FormatDuration(part.start_ns - start_ns),
                                      FormatDuration(part.wall_ns)};
    if (profile.has.cpu) cells.push_back(FormatDuration(part.cpu_ns()));
    const auto below_root = part.last_path.begin() + (part.last_path.size() > 1 ? 1 : 0);
    cells.insert(cells.end(), {std::to_string(part.tid), part.id.ToString(),
                               PathText(profile, {below_root, part.last_path.end()})});
    table.AddRow(std::move(cells));
  }
  return "\n" + table.Render(style) + MoreRowsNote(parts.more, "part", style);
}

void WriteParts(const Profile& profile, const PartRows& parts, JsonWriter& json) {
  json.Key("parts").BeginArray();
  for (const PartRow& part : parts.rows) {
    json.BeginObject().Field("id", part.id.ToString()).Field("thread", part.tid);
    json.Field("start_ns", part.start_ns).Field("wall_ns", part.wall_ns);
    json.FieldIf(profile.has.cpu, "cpu_ns", part.cpu_ns()).Field("queued_ns", part.queued_ns);
    WritePath(profile, part.last_path, json);
    json.EndObject();
  }
  json.EndArray();
}

}  // namespace callspan
