// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <filesystem>

#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/base/text.h"
#include "tools/base/units.h"
#include "tools/cli/progress.h"
#include "tools/cli/view.h"
#include "tools/diff/compare_runs.h"
#include "tools/recording/inputs.h"
#include "tools/report/diff_view.h"

namespace callspan::cli {
namespace {

using Files = std::vector<std::string>;

constexpr size_t kMarkdownRows = 15;

Named<Metric> Choice(Metric metric) { return {MetricName(metric), metric}; }

const auto kMetric = ChoiceOption(
    {"metric", "FIGURE", "What to compare"},
    std::vector{Choice(Metric::kCpu), Choice(Metric::kWall), Choice(Metric::kCalls),
                Choice(Metric::kAllocations), Choice(Metric::kAllocatedBytes),
                Choice(Metric::kSelfAllocations), Choice(Metric::kSelfAllocatedBytes)});
const auto kBaseRuns = TextOption(
    {"base", "RECORDING...", "The runs before the change: files, or directories of them"});
const auto kNewRuns =
    TextOption({"new", "RECORDING...", "The runs after it (default: the newest run here)"});
const auto kFailOver =
    PercentOption({"fail-over", "PERCENT",
                   "Exit with 1 if a function rises by more, and 4 if that cannot be told"});
const auto kMinChangePercent = PercentOption(
    {"min-percent", "PERCENT", "Ignore functions with less of the whole (default 1%)"});
const auto kMinChangeTime = DurationOption(
    {"min-time", "DURATION", "Ignore functions with less time in a run (default 1ms)"});
const auto kMarkdown = Flag("markdown", "Print Markdown, for a pull request");

absl::StatusOr<Files> NewestRunAfter(const Files& base, bool is_gate) {
  ASSIGN_OR_RETURN(const Files newest, ResolveInputs({}));
  ASSIGN_OR_RETURN(const Files base_files, ResolveInputs(base));
  const auto is_newest = [&](const std::string& path) {
    std::error_code vanished;
    return std::filesystem::equivalent(path, newest[0], vanished);
  };
  // A gate must not pass by comparing a run with itself.
  if (is_gate && std::ranges::any_of(base_files, is_newest)) {
    return Error("the newest run here, ", Printable(newest[0]),
                 ", is part of the base: name the other side with --new");
  }
  Say(absl::StrCat(
      "comparing with the newest run here: ", Printable(newest[0]),
      newest.size() == 1 ? "" : " and " + FormatCount(newest.size() - 1, "more file")));
  return newest;
}

absl::StatusOr<Sides<Files>> InputsOf(const Arguments& arguments) {
  const Files& operands = arguments.operands;
  Sides<Files> sides = {arguments.GetAll(kBaseRuns), arguments.GetAll(kNewRuns)};
  if (sides == Sides<Files>() && operands.size() == 2) {
    return Sides<Files>{Files{operands[0]}, Files{operands[1]}};
  }
  if (sides[kBase].empty() || !operands.empty()) {
    return Error("name the two sides, as in `callspan diff --base old/ --new new/`");
  }
  if (sides[kNew].empty()) {
    ASSIGN_OR_RETURN(sides[kNew], NewestRunAfter(sides[kBase], arguments.Has(kFailOver)));
  }
  return sides;
}

absl::StatusOr<DiffOptions> DiffOptionsOf(const Arguments& arguments) {
  DiffOptions options;
  ASSIGN_OR_RETURN(options.inputs, InputsOf(arguments));
  options.load = LoadOptionsOf(arguments);
  ASSIGN_OR_RETURN(options.view, ViewOptionsOf(arguments));
  options.metric = arguments.Get(kMetric);
  options.fail_over = arguments.Get(kFailOver);
  options.min_share = arguments.Get(kMinChangePercent).value_or(options.min_share);
  options.min_ns = arguments.Get(kMinChangeTime).value_or(options.min_ns);
  return options;
}

absl::StatusOr<Diff> Compare(const DiffOptions& options) {
  const Progress progress("comparing");
  return CompareRuns(options);
}

absl::StatusOr<int> RunDiff(const Arguments& arguments) {
  const Output output = OutputOf(arguments);
  if (output.json && arguments.Has(kMarkdown)) return Error("give --json or --markdown, not both");
  ASSIGN_OR_RETURN(const DiffOptions options, DiffOptionsOf(arguments));
  ASSIGN_OR_RETURN(const Diff diff, Compare(options));
  if (output.json) {
    JsonWriter json(stdout);
    WriteDiff(diff, output.limit, json);
    Print("\n");
  } else if (arguments.Has(kMarkdown)) {
    Print(DiffMarkdown(diff, arguments.Has(kLimitOption) ? output.limit : kMarkdownRows));
  } else {
    Print(DiffText(diff, output.limit, output.style));
  }
  const int status = FinishView(diff.warnings);
  // A verdict on part of a file is no verdict.
  if (status != kExitDone) return status;
  if (diff.regressed) return kExitRegression;
  return diff.Undecided() ? kExitNoVerdict : status;
}

}  // namespace

Command DiffCommand() {
  const std::vector<Option> own = {kBaseRuns,         kNewRuns,       kMetric,        kFailOver,
                                   kMinChangePercent, kMinChangeTime, kCorrectOption, kMarkdown};
  return {
      .name = "diff",
      .summary = "Show what changed between runs, and where the change starts",
      .description =
          "Functions are matched across rebuilds and compared by their totals, by default of CPU "
          "time. Positive means slower. With several runs a side, a change counts only if noise "
          "does not explain it; five are usually enough.",
      .operands = Operands::kWords,
      .operands_usage = "[BASE NEW]",
      .options = own + FilterOptions() + OutputOptions(),
      .examples = {{"callspan diff old.cspan new.cspan", "A quick look at one run a side"},
                   {"callspan diff --base old/ --new new/ --fail-over 10% --markdown",
                    "A gate in CI, with a comment for the pull request"},
                   {"callspan diff old.cspan new.cspan --metric calls --fail-over 0%",
                    "A gate without noise"}},
      .run = RunDiff,
  };
}

}  // namespace callspan::cli
