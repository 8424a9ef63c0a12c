// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <filesystem>

#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/base/text.h"
#include "tools/base/units.h"
#include "tools/cli/progress.h"
#include "tools/cli/view.h"
#include "tools/diff/diff.h"
#include "tools/recording/inputs.h"
#include "tools/report/diff_view.h"

namespace callspan::cli {
namespace {

using Files = std::vector<std::string>;

constexpr size_t kMarkdownRows = 15;

// In the order of Metric.
Option MetricOption() {
  return {"metric",
          "FIGURE",
          "What to compare",
          {MetricName(Metric::kCpu), MetricName(Metric::kWall), MetricName(Metric::kCalls)}};
}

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
  const Files& operands = arguments.operands();
  Sides<Files> sides = {arguments.GetAll("base"), arguments.GetAll("new")};
  if (sides == Sides<Files>() && operands.size() == 2) {
    return Sides<Files>{Files{operands[0]}, Files{operands[1]}};
  }
  if (sides[kBase].empty() || !operands.empty()) {
    return Error("name the two sides, as in `callspan diff --base old/ --new new/`");
  }
  if (sides[kNew].empty()) {
    ASSIGN_OR_RETURN(sides[kNew], NewestRunAfter(sides[kBase], arguments.Has("fail-over")));
  }
  return sides;
}

absl::StatusOr<DiffOptions> DiffOptionsOf(const Arguments& arguments) {
  DiffOptions options;
  ASSIGN_OR_RETURN(options.inputs, InputsOf(arguments));
  ASSIGN_OR_RETURN(options.load, LoadOptionsOf(arguments));
  if (arguments.Has("metric")) {
    options.metric = static_cast<Metric>(arguments.GetChoice(MetricOption()));
  }
  if (arguments.Has("fail-over")) {
    ASSIGN_OR_RETURN(options.fail_over, arguments.GetPercent("fail-over", 0));
  }
  ASSIGN_OR_RETURN(options.min_share, arguments.GetPercent("min-percent", options.min_share));
  ASSIGN_OR_RETURN(options.min_ns, arguments.GetDuration("min-time", options.min_ns));
  return options;
}

absl::StatusOr<Diff> Compare(const DiffOptions& options) {
  const Progress progress("comparing");
  return CompareRuns(options);
}

absl::StatusOr<int> RunDiff(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Output output, OutputOf(arguments));
  if (output.json && arguments.Has("markdown")) return Error("give --json or --markdown, not both");
  ASSIGN_OR_RETURN(const DiffOptions options, DiffOptionsOf(arguments));
  ASSIGN_OR_RETURN(const Diff diff, Compare(options));
  if (output.json) {
    JsonWriter json(stdout);
    WriteDiff(diff, output.limit, json);
    Print("\n");
  } else if (arguments.Has("markdown")) {
    Print(DiffMarkdown(diff, arguments.Has("limit") ? output.limit : kMarkdownRows));
  } else {
    Print(DiffText(diff, output.limit, output.style));
  }
  const int status = FinishView(diff.warnings);
  // A verdict on part of a file is no verdict.
  return status == kExitDone && diff.regressed ? kExitRegression : status;
}

}  // namespace

Command DiffCommand() {
  const std::vector<Option> own = {
      {"base", "RECORDING...", "The runs before the change: files, or directories of them"},
      {"new", "RECORDING...", "The runs after it (default: the newest run here)"},
      MetricOption(),
      {"fail-over", "PERCENT", "Exit with 1 if a function rises by more, beyond noise"},
      {"min-percent", "PERCENT", "Ignore functions with less of the whole (default 1%)"},
      {"min-time", "DURATION", "Ignore functions with less time in a run (default 1ms)"},
      CorrectOption(),
      {"markdown", "", "Print Markdown, for a pull request"},
  };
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
