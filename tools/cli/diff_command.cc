// SPDX-License-Identifier: Apache-2.0
#include "tools/analysis/diff.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/cli/progress.h"
#include "tools/cli/view.h"
#include "tools/report/diff_view.h"

namespace callspan::cli {
namespace {

constexpr size_t kMarkdownRows = 15;

// In the order of Metric.
Option MetricOption() { return {"metric", "FIGURE", "What to compare", {"cpu", "wall", "calls"}}; }

absl::StatusOr<Sides<std::vector<std::string>>> InputsOf(const Arguments& arguments) {
  const std::vector<std::string>& operands = arguments.operands();
  const bool named = arguments.Has("base") || arguments.Has("new");
  if (!named && operands.size() == 2) {
    return Sides<std::vector<std::string>>{{{operands[0]}, {operands[1]}}};
  }
  // A gate must not pass on whatever recording lies here.
  const bool lacks_new = arguments.Has("fail-over") && !arguments.Has("new");
  if (!arguments.Has("base") || lacks_new || !operands.empty()) {
    return Error("name the two sides, as in `callspan diff --base old/ --new new/`");
  }
  return Sides<std::vector<std::string>>{arguments.GetAll("base"), arguments.GetAll("new")};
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
  PrintWarnings(diff.warnings);
  // A verdict on part of a file is no verdict.
  if (diff.warnings.damaged()) return kExitDamaged;
  return diff.regressed ? kExitRegression : kExitDone;
}

}  // namespace

Command DiffCommand() {
  const std::vector<Option> own = {
      {"base", "RECORDING...", "The runs before the change: files, or directories of them"},
      {"new", "RECORDING...", "The runs after it (default, except in a gate: the newest run here)"},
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
