// SPDX-License-Identifier: Apache-2.0
#include "tools/report/advice_report.h"

#include <algorithm>
#include <span>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "tools/base/text.h"
#include "tools/base/units.h"
#include "tools/recording/file_index.h"
#include "tools/report/cost_columns.h"
#include "tools/report/json_fields.h"

namespace callspan {
namespace {

std::string PredictionText(const Prediction& prediction) {
  return absl::StrFormat("%.2fx slowdown, %s, a trace of %s before packing", prediction.slowdown,
                         FormatCount(prediction.calls, "call"),
                         FormatBytes(prediction.trace_bytes));
}

std::string Summary(const Profile& profile, const Advice& advice, const char* prefix) {
  const std::string before = absl::StrCat(prefix, "As it is, in ", ModeName(profile.mode),
                                          " mode: ", PredictionText(advice.before), "\n", prefix);
  if (advice.exclusions.empty()) return before + "Nothing needs to be left out.\n";
  return absl::StrCat(before, "With ", FormatCount(advice.exclusions.size(), "function"),
                      " left out: ", PredictionText(advice.after), "\n");
}

std::string NextStep(const Profile& profile, const std::string& path) {
  if (std::ranges::none_of(profile.processes, &Process::uses_function_hooks)) {
    return absl::StrCat("Rebuild with --callspan-exclude=@", path, "\nor record with --exclude=@",
                        path, "\n");
  }
  return absl::StrCat(
      "Record with --exclude=@", path,
      "\nThe hooks of -finstrument-functions will still run, at a cost beyond this prediction.\n"
      "With callspan's plugin (--callspan-frontend=pass) they would not.\n");
}

std::span<const Exclusion> First(const Advice& advice, size_t limit) {
  return std::span(advice.exclusions).first(std::min(limit, advice.exclusions.size()));
}

void WritePrediction(const std::string& prefix, const Prediction& prediction, JsonWriter& json) {
  json.Field(prefix + "slowdown", prediction.slowdown).Field(prefix + "calls", prediction.calls);
  json.Field(prefix + "trace_bytes", prediction.trace_bytes);
}

}  // namespace

std::string SelectorFileText(const Profile& profile, const Advice& advice) {
  std::string text =
      "# Functions to leave out, for --callspan-exclude=@FILE or CALLSPAN_EXCLUDE=@FILE.\n" +
      Summary(profile, advice, "# ");
  for (const Exclusion& exclusion : advice.exclusions) {
    absl::StrAppend(&text, "\n# ", Printable(profile.functions[exclusion.function].label), ": ",
                    FormatCount(exclusion.calls, "call"), " of ", FormatDuration(exclusion.call_ns),
                    "\n", exclusion.selector, "\n");
  }
  return text;
}

std::string AdviceText(const Profile& profile, const Advice& advice, const std::string& path,
                       size_t limit, const TextStyle& style) {
  const std::string text = Headline(profile, style) + "\n" + Summary(profile, advice, "");
  if (advice.exclusions.empty()) return text;
  TextTable table({{"calls"}, {"each"}, {"probes"}, {"function", Align::kLeft}});
  for (const Exclusion& exclusion : First(advice, limit)) {
    table.AddRow({FormatCount(exclusion.calls), FormatDuration(exclusion.call_ns),
                  FormatDuration(exclusion.probe_ns), profile.functions[exclusion.function].label});
  }
  const size_t hidden = advice.exclusions.size() - First(advice, limit).size();
  return absl::StrCat(text, "\n", table.Render(style), MoreRowsNote(hidden, "function", style),
                      NextStep(profile, Printable(path)));
}

void WriteAdvice(const Profile& profile, const Advice& advice, size_t limit, JsonWriter& json) {
  json.Field("target_slowdown", advice.target_slowdown);
  WritePrediction("current_", advice.before, json);
  WritePrediction("predicted_", advice.after, json);
  json.Key("functions").BeginArray();
  for (const Exclusion& exclusion : First(advice, limit)) {
    json.BeginObject();
    WriteFunction(profile, exclusion.function, json);
    json.Field("selector", exclusion.selector).Field("calls", exclusion.calls);
    json.Field("call_ns", exclusion.call_ns).Field("overhead_ns", exclusion.probe_ns).EndObject();
  }
  json.EndArray();
}

}  // namespace callspan
