// SPDX-License-Identifier: Apache-2.0
#include <map>
#include <tuple>

#include "tools/diff/diff.h"
#include "tools/page/columns.h"
#include "tools/page/sections.h"
#include "tools/page/terminal_words.h"

namespace callspan::page {
namespace {

template <typename Row>
void WriteSides(const Subject& subject, const Figures& has, const std::vector<Row>& rows,
                JsonWriter& json) {
  for (const Side side : {kBase, kNew}) {
    WriteCosts(json, side == kBase ? "base" : "next", {has, subject.marks}, rows.size(),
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

void WriteComparison(const Subject& subject, const Diff& diff, JsonWriter& json) {
  json.Field("metric", MetricName(diff.metric));
  WriteParagraphs(json, "paragraphs", DiffParagraphs(diff));
  WriteWarnings(json, "warnings", diff.warnings.all());
  json.Field("wholeChange", diff.whole.change).Field("wholeChanged", diff.whole.changed);
  WriteColumn(json, "fn", diff.rows, &DiffRow::function);
  WriteColumn(json, "verdict", diff.rows, VerdictOf);
  WriteColumn(json, "changed", diff.rows, &DiffRow::changed);
  WriteColumn(json, "change", diff.rows, &DiffRow::change);
  WriteColumn(json, "noise", diff.rows, &DiffRow::noise);
  WriteSides(subject, diff.has, diff.rows, json);
}

}  // namespace

std::string DiffSection(const Subject& subject) {
  const std::vector<Diff>& diffs = subject.options.diffs;
  if (diffs.empty()) return "";
  const Diff& first = diffs.front();
  return SectionElement("diff", [&](JsonWriter& json) {
    json.Field("baseRuns", first.runs[kBase]).Field("newRuns", first.runs[kNew]);
    WriteFunctions(subject.profile, first, json);
    WriteObjects(json, "comparisons", diffs,
                 [&](const Diff& diff) { WriteComparison(subject, diff, json); });
    json.Key("nodes").BeginObject();
    WriteColumn(json, "parent", first.nodes, &DiffNode::parent);
    WriteColumn(json, "fn", first.nodes, &DiffNode::function);
    WriteSides(subject, first.has, first.nodes, json);
    json.EndObject();
  });
}

}  // namespace callspan::page
