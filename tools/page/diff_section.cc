// SPDX-License-Identifier: Apache-2.0
#include <map>
#include <tuple>

#include "tools/diff/diff.h"
#include "tools/page/columns.h"
#include "tools/page/sections.h"

namespace callspan::page {
namespace {

template <typename Row>
void WriteSides(const Figures& has, const std::vector<Row>& rows, JsonWriter& json) {
  for (const Side side : {kBase, kNew}) {
    WriteCosts(json, side == kBase ? "base" : "next", has, rows.size(),
               [&](size_t row) -> const Costs& { return rows[row].costs[side]; });
  }
}

void WriteFunctions(const Profile& profile, const Diff& diff, JsonWriter& json) {
  const auto identity = [](const Function& function) {
    return std::tuple(function.signature, function.module, function.file, function.line);
  };
  std::map<decltype(identity(Function())), FunctionId> ids;
  for (FunctionId id{}; id < profile.functions.size(); ++id) {
    ids.emplace(identity(profile.functions[id]), id);
  }
  json.Key("functions").BeginObject();
  WriteColumn(json, "name", diff.functions, &Function::label);
  WriteColumn(json, "fn", diff.functions, [&](const Function& function) {
    const auto id = ids.find(identity(function));
    return id == ids.end() ? kNoFunction : id->second;
  });
  json.EndObject();
}

const char* VerdictOf(const DiffRow& row) {
  if (!row.present[kBase]) return "new";
  if (!row.present[kNew]) return "gone";
  if (row.origin) return "starts here";
  if (row.changed) return "follows";
  return row.matters && row.significant == false && row.change != 0 ? "noise" : "";
}

void WriteRows(const Diff& diff, JsonWriter& json) {
  json.Key("rows").BeginObject();
  WriteColumn(json, "fn", diff.rows, &DiffRow::function);
  WriteColumn(json, "verdict", diff.rows, VerdictOf);
  WriteSides(diff.has, diff.rows, json);
  json.Key("change").BeginObject();
  for (const Named<Metric>& metric : kMetricNames) {
    WriteColumn(json, metric.name, diff.rows,
                [&](const DiffRow& row) { return TotalChange(row, metric.value); });
  }
  json.EndObject().EndObject();
}

}  // namespace

std::string DiffSection(const Subject& subject) {
  if (subject.options.diff == nullptr) return "";
  const Diff& diff = *subject.options.diff;
  return SectionElement("diff", [&](JsonWriter& json) {
    json.Field("baseRuns", diff.runs[kBase]).Field("newRuns", diff.runs[kNew]);
    json.Field("metric", MetricName(diff.metric));
    WriteFunctions(subject.profile, diff, json);
    WriteRows(diff, json);
    json.Key("nodes").BeginObject();
    WriteColumn(json, "parent", diff.nodes, &DiffNode::parent);
    WriteColumn(json, "fn", diff.nodes, &DiffNode::function);
    WriteSides(diff.has, diff.nodes, json);
    json.EndObject();
  });
}

}  // namespace callspan::page
