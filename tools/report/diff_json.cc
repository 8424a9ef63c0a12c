// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <span>

#include "absl/strings/str_cat.h"
#include "tools/report/diff_view.h"
#include "tools/report/json_fields.h"

namespace callspan {
namespace {

// In the order of DiffCause.
constexpr const char* kCauseNames[] = {"",
                                       "own_code",
                                       "call_count",
                                       "call_cost",
                                       "callee",
                                       "caller_count",
                                       "caller_cost",
                                       "time_in_callee",
                                       "time_for_caller"};

void WriteChanges(const Diff& diff, const DiffRow& row, JsonWriter& json) {
  json.Key("changes").BeginObject();
  for (const Metric metric : kComparedMetrics) {
    json.FieldIf(HasMetric(diff.has, metric), MetricName(metric), TotalChange(row, metric));
    if (metric == Metric::kCalls) continue;
    json.FieldIf(HasMetric(diff.has, metric), absl::StrCat(MetricName(metric), "_per_call"),
                 PerCallChange(row, metric));
  }
  json.EndObject();
}

void WriteFigures(const Diff& diff, const DiffRow& row, JsonWriter& json) {
  json.FieldIf(row.present[kBase], "base", diff.Value(row, kBase));
  json.FieldIf(row.present[kNew], "new", diff.Value(row, kNew));
  json.Field("change", row.change).Field("significant", row.significant);
  json.Field("p_value", row.p_value).Field("noise", row.noise);
  json.Field("matters", row.matters).Field("regression", row.regression);
  json.Field("undecided", row.undecided);
  WriteChanges(diff, row, json);
  for (const Side side : {kBase, kNew}) {
    json.Key(side == kBase ? "base_costs" : "new_costs");
    if (row.present[side]) {
      WriteCosts(diff.has, row.costs[side], json.BeginObject());
      json.EndObject();
    } else {
      json.Null();
    }
  }
}

}  // namespace

void WriteDiff(const Diff& diff, size_t limit, JsonWriter& json) {
  BeginResult(diff.mode, json);
  json.Field("metric", MetricName(diff.metric)).Field("fail_over", diff.fail_over);
  json.Field("base_runs", diff.runs[kBase]).Field("new_runs", diff.runs[kNew]);
  json.Field("regression", diff.regressed).Field("undecided", diff.Undecided());
  WriteFigures(diff, diff.whole, json.Key("whole").BeginObject());
  json.EndObject().Key("functions").BeginArray();
  for (const DiffRow& row : std::span(diff.rows).first(std::min(limit, diff.rows.size()))) {
    WriteFunction(diff.functions[row.function], row.function, json.BeginObject());
    WriteFigures(diff, row, json);
    const bool explained = row.changed && row.cause != DiffCause::kNone;
    json.Field("origin", row.origin);
    json.FieldIf(explained, "cause", kCauseNames[static_cast<int>(row.cause)]);
    json.FieldIf(explained && row.other != kNoFunction, "cause_function_id", uint32_t{row.other});
    json.EndObject();
  }
  EndResult(diff.warnings, json.EndArray());
}

}  // namespace callspan
