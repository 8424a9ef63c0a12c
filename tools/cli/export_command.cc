// SPDX-License-Identifier: Apache-2.0
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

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

template <typename Item>
std::vector<std::string> NamesOf(const std::vector<Item>& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const Item& item : items) names.push_back(item.name);
  return names;
}

Option FormatOption() {
  return {"format", "FORMAT", "By default, what the file's name implies", NamesOf(Formats())};
}

Option MetricOption() {
  return {"metric",
          "FIGURE",
          "What totals are weighed by (default: wall time, if any)",
          {std::begin(kMetricNames), std::end(kMetricNames)}};
}

absl::StatusOr<const Format*> FormatOf(const Arguments& arguments, const std::string& path) {
  if (arguments.Has("format")) return &Formats()[arguments.GetChoice(FormatOption())];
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
  for (const Format& format : Formats()) {
    for (const std::string& option : format.options) {
      const auto has = [&](const Format& other) {
        return std::ranges::count(other.options, option) != 0;
      };
      if (!arguments.Has(option) || has(chosen)) continue;
      std::vector<Format> others;
      std::ranges::copy_if(Formats(), std::back_inserter(others), has);
      return Error("--", option, " does not apply to ", chosen.name, ", only to ",
                   absl::StrJoin(NamesOf(others), ", "));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<exports::Options> OptionsOf(const Arguments& arguments) {
  exports::Options options;
  if (arguments.Has("metric")) {
    options.metric = static_cast<Metric>(arguments.GetChoice(MetricOption()));
  }
  ASSIGN_OR_RETURN(options.min_ns, arguments.GetDuration("min-time", options.min_ns));
  ASSIGN_OR_RETURN(options.min_share, arguments.GetPercent("min-percent", options.min_share));
  const std::string size = arguments.Get("max-size").value_or("");
  if (absl::EqualsIgnoreCase(absl::StripAsciiWhitespace(size), "none")) {
    options.max_bytes = exports::kNoSizeLimit;
  } else {
    ASSIGN_OR_RETURN(options.max_bytes, arguments.GetSize("max-size", options.max_bytes));
    if (options.max_bytes == 0) options.max_bytes = exports::kNoSizeLimit;
  }
  options.table = arguments.Get("table").value_or(options.table);
  options.needs_totals =
      arguments.Has("correct") || arguments.GetChoice(FoldRecursionOption()) != 0;
  return options;
}

absl::StatusOr<Profile> Export(const Arguments& arguments, const Format& format,
                               const std::string& path) {
  ASSIGN_OR_RETURN(exports::Options options, OptionsOf(arguments));
  Progress progress("exporting");
  options.progress = [&](double fraction) { progress.Set(fraction); };
  ASSIGN_OR_RETURN(Profile profile, LoadFromArguments(arguments));
  ASSIGN_OR_RETURN(OutputFile out, CreateOutput(profile, path));
  RETURN_IF_ERROR(format.write(profile, options, out));
  RETURN_IF_ERROR(out.Commit());
  return profile;
}

absl::StatusOr<int> RunExport(const Arguments& arguments) {
  const std::string path = arguments.Get("out").value_or("-");
  ASSIGN_OR_RETURN(const Format* format, FormatOf(arguments, path));
  RETURN_IF_ERROR(CheckOptions(arguments, *format));
  if (path == "-" && !format->fit_for_terminal && isatty(STDOUT_FILENO) != 0) {
    return Error(format->name, " is not for a terminal: add -o profile", format->suffixes[0]);
  }
  ASSIGN_OR_RETURN(const Profile profile, Export(arguments, *format, path));
  if (profile.nodes.empty()) {
    profile.warnings.Add("empty", "no function that was recorded is selected: see `callspan info`");
  }
  const int status = FinishView(profile);
  if (struct stat info{}; path != "-" && stat(path.c_str(), &info) == 0 && S_ISREG(info.st_mode)) {
    Say(Printable(absl::StrCat("wrote ", path, " (", FormatBytes(info.st_size), "); ",
                               absl::Substitute(format->next_step, driver::JoinForShell({path})))));
  }
  return status;
}

}  // namespace

Command ExportCommand() {
  const std::vector<Option> own = {
      FormatOption(),
      {"out", "FILE", "The file to write (default: standard output)", {}, 'o'},
      {.name = "max-size",
       .value_name = "SIZE",
       .help = "Leave out a timeline's shortest calls to fit, or `none` (default 128M)",
       .suggestions = {"none"}},
      {"min-time", "DURATION", "Leave shorter calls off the timeline"},
      MetricOption(),
      {"table", "ROWS", "What CSV holds", NamesOf(exports::Tables())},
      {"min-percent", "PERCENT", "Leave smaller functions out of a dot graph (default 0.5%)"},
      PerThreadOption(),
      CorrectOption(),
      FoldRecursionOption(),
  };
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
