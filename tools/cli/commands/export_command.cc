// SPDX-License-Identifier: Apache-2.0
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/base/text.h"
#include "tools/base/units.h"
#include "tools/cli/output.h"
#include "tools/cli/progress.h"
#include "tools/cli/view.h"
#include "tools/export/export.h"
#include "tools/export/tables.h"
#include "tools/process/words.h"

namespace callspan::cli {
namespace {

using exports::Format;
using exports::Formats;

std::vector<std::string> NamesOf(const std::vector<Format>& formats) {
  std::vector<std::string> names;
  names.reserve(formats.size());
  for (const Format& format : formats) names.push_back(format.name);
  return names;
}

// Formats or tables, each under its name.
template <typename Item>
std::vector<Named<const Item*>> ChoicesOf(const std::vector<Item>& items) {
  std::vector<Named<const Item*>> choices;
  choices.reserve(items.size());
  for (const Item& item : items) choices.push_back({item.name.c_str(), &item});
  return choices;
}

std::vector<Named<Metric>> WeighingMetrics() {
  std::vector<Named<Metric>> metrics;
  for (const Named<Metric>& metric : kMetricNames) {
    if (!IsSelfOnly(metric.value)) metrics.push_back(metric);
  }
  return metrics;
}

const auto kFormat = ChoiceOption({"format", "FORMAT", "By default, what the file's name implies"},
                                  ChoicesOf(Formats()));
const auto kExportMetric =
    ChoiceOption({"metric", "FIGURE", "What totals are weighed by (default: wall time, if any)"},
                 WeighingMetrics());
const auto kTable = ChoiceOption({"table", "ROWS", "What CSV holds"}, ChoicesOf(exports::Tables()));
const auto kMaxSize = SizeLimitOption(
    {"max-size", "SIZE", "Leave out a timeline's shortest calls to fit, or `none` (default 128M)"},
    "none");
const auto kExportFile =
    TextOption({"out", "FILE", "The file to write (default: standard output)", {}, 'o'});
const auto kExportMinTime =
    DurationOption({"min-time", "DURATION", "Leave shorter calls off the timeline"});
const auto kExportMinPercent = PercentOption(
    {"min-percent", "PERCENT", "Leave smaller functions out of a dot graph (default 0.5%)"});

absl::StatusOr<const Format*> FormatOf(const Arguments& arguments, const std::string& path) {
  if (const auto format = arguments.Get(kFormat)) return *format;
  const Format* implied = nullptr;
  size_t longest = 0;
  for (const Format& format : Formats()) {
    for (const std::string& suffix : format.suffixes) {
      if (suffix.size() <= longest || !absl::EndsWithIgnoreCase(path, suffix)) continue;
      implied = &format;
      longest = suffix.size();
    }
  }
  if (implied != nullptr) return implied;
  return Error("give --format, as one of ", absl::StrJoin(NamesOf(Formats()), ", "));
}

absl::Status CheckOptions(const Arguments& arguments, const Format& chosen) {
  using exports::Setting;
  const std::pair<Setting, const Option*> options[] = {
      {Setting::kMinTime, &kExportMinTime},
      {Setting::kMaxSize, &kMaxSize},
      {Setting::kMetric, &kExportMetric},
      {Setting::kCorrect, &kCorrectOption},
      {Setting::kFoldRecursion, &kFoldRecursionOption},
      {Setting::kMinShare, &kExportMinPercent},
      {Setting::kTable, &kTable}};
  for (const auto& [setting, option] : options) {
    const auto follows = [wanted = setting](const Format& format) {
      return std::ranges::count(format.settings, wanted) != 0;
    };
    if (!arguments.Has(*option) || follows(chosen)) continue;
    std::vector<Format> others;
    std::ranges::copy_if(Formats(), std::back_inserter(others), follows);
    return Error("--", option->name, " does not apply to ", chosen.name, ", only to ",
                 absl::StrJoin(NamesOf(others), ", "));
  }
  return absl::OkStatus();
}

exports::Options OptionsOf(const Arguments& arguments) {
  exports::Options options;
  options.metric = arguments.Get(kExportMetric);
  options.min_ns = arguments.Get(kExportMinTime).value_or(options.min_ns);
  options.min_share = arguments.Get(kExportMinPercent).value_or(options.min_share);
  options.max_bytes = arguments.Get(kMaxSize).value_or(options.max_bytes);
  if (const auto table = arguments.Get(kTable)) options.table = (*table)->name;
  options.needs_totals =
      arguments.Has(kCorrectOption) ||
      arguments.Get(kFoldRecursionOption).value_or(FoldRecursion::kNone) != FoldRecursion::kNone;
  return options;
}

absl::StatusOr<Profile> Export(const Arguments& arguments, const Format& format,
                               const std::string& path) {
  exports::Options options = OptionsOf(arguments);
  Progress progress("exporting");
  options.progress = [&](double fraction) { progress.Set(fraction); };
  ASSIGN_OR_RETURN(Profile profile, LoadFromArguments(arguments));
  ASSIGN_OR_RETURN(OutputFile out, CreateOutput(profile, path));
  RETURN_IF_ERROR(format.write(profile, options, out));
  RETURN_IF_ERROR(out.Commit());
  return profile;
}

// Only tables have a place to mark them. In the modes that always sample, they are no news.
void WarnOfEstimates(const Format& format, Profile& profile) {
  if (format.marks_estimates || profile.mode == format::Mode::kSample ||
      profile.mode == format::Mode::kCount) {
    return;
  }
  absl::flat_hash_set<FunctionId> functions;
  for (const Node& node : profile.nodes) {
    if ((node.costs.timing & kSampled) != 0) functions.insert(node.function);
  }
  if (functions.empty()) return;
  profile.warnings.Add(
      WarningCode::kUnmarkedEstimates,
      absl::StrCat("the calls of ", FormatCount(functions.size(), "function"),
                   " were counted, and their times and paths estimated from samples. ", format.name,
                   " cannot mark that: `callspan tree` shows them with ~"));
}

void WarnOfLowerBounds(const Format& format, Profile& profile) {
  if (format.marks_estimates || profile.costs.lower_bounds == 0) return;
  profile.warnings.Add(
      WarningCode::kUnmarkedEstimates,
      absl::StrCat("some calls were still open, and their times are lower bounds. Totals in ",
                   format.name, " cannot mark that: `callspan tree` shows them with ≥"));
}

absl::StatusOr<int> RunExport(const Arguments& arguments) {
  const std::string path = arguments.Get(kExportFile).value_or("-");
  ASSIGN_OR_RETURN(const Format* format, FormatOf(arguments, path));
  RETURN_IF_ERROR(CheckOptions(arguments, *format));
  if (path == "-" && !format->fit_for_terminal && isatty(STDOUT_FILENO) != 0) {
    return Error(format->name, " is not for a terminal: add -o profile", format->suffixes[0]);
  }
  ASSIGN_OR_RETURN(Profile profile, Export(arguments, *format, path));
  if (profile.nodes.empty()) {
    profile.warnings.Add(WarningCode::kEmpty,
                         "no function that was recorded is selected: see `callspan info`");
  }
  WarnOfEstimates(*format, profile);
  WarnOfLowerBounds(*format, profile);
  const int status = FinishView(profile);
  if (struct stat info{}; path != "-" && stat(path.c_str(), &info) == 0 && S_ISREG(info.st_mode)) {
    Say(Printable(absl::StrCat("wrote ", path, " (", FormatBytes(info.st_size), "); ",
                               absl::Substitute(format->next_step, JoinForShell({path})))));
  }
  return status;
}

}  // namespace

Command ExportCommand() {
  const std::vector<Option> own = {
      kFormat,        kExportFile,       kMaxSize,         kExportMinTime, kExportMetric,
      kTable,         kExportMinPercent, kPerThreadOption, kCorrectOption, kFoldRecursionOption,
      kNoValuesOption};
  return {
      .name = "export",
      .summary = "Write a recording in the format of another viewer or tool",
      .description =
          "perfetto and chrome are timelines, and need a recording in trace or sample mode. "
          "speedscope is a timeline if there is one and no --metric is given, and else totals. "
          "pprof, callgrind, folded and dot hold totals; csv and sqlite hold tables of both.",
      .operands = Operands::kWords,
      .operands_usage = kRecordingsUsage,
      .options = own + FilterOptions(),
      .examples = {{"callspan export --format perfetto -o app.pftrace", "For ui.perfetto.dev"},
                   {"callspan export --format folded --metric cpu | flamegraph.pl > cpu.svg",
                    "A flame graph of CPU time"},
                   {"callspan export -o calls.csv --table calls --min-time 1ms",
                    "Every call of a millisecond or more"}},
      .run = RunExport,
  };
}

}  // namespace callspan::cli
