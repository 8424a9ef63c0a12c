// SPDX-License-Identifier: Apache-2.0
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/cli/row_options.h"
#include "tools/cli/view.h"
#include "tools/report/tree_view.h"

namespace callspan::cli {
namespace {

absl::StatusOr<int> RunTree(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Output output, OutputOf(arguments));
  ASSIGN_OR_RETURN(const uint64_t levels, arguments.GetCount("levels", UINT64_MAX));
  if (levels == 0) return Error("--levels must be at least 1");
  ASSIGN_OR_RETURN(const Profile profile, LoadFromArguments(arguments));
  const bool callers = arguments.Has("callers");
  const SortKey usual_sort =
      callers && !arguments.Has("function") ? SortKey::kSelf : SortKey::kTotal;
  ASSIGN_OR_RETURN(const ReportOptions rows, RowOptionsOf(arguments, profile, output, usual_sort));
  const TreeOptions options = {callers, rows.sort,      rows.functions,
                               levels,  rows.min_share, rows.limit};
  if (output.json) {
    PrintJson(profile, [&](JsonWriter& json) { WriteTree(profile, options, json); });
  } else {
    Print(TreeText(profile, options, output.style));
  }
  return FinishView(profile);
}

}  // namespace

Command TreeCommand() {
  const std::vector<Option> own = {
      {"callers", "", "Turn the tree upside down: each function, with its callers under it"},
      {"levels", "N", "Show only so many levels; no figure changes"},
      FoldRecursionOption(),
  };
  return {
      .name = "tree",
      .summary = "Show the costs of each call path",
      .description =
          "Where the tree does not fit, the paths that lead to the largest figures are shown.",
      .operands = Operands::kWords,
      .operands_usage = kRecordingsUsage,
      .options =
          own + RowOptions("Put these functions at the top") + FilterOptions() + OutputOptions(),
      .examples = {{"callspan tree --function=parse --fold-recursion=conservative",
                    "What `parse` calls, without the repeats of recursion"},
                   {"callspan tree --callers --function=look_up", "How `look_up` is reached"}},
      .run = RunTree,
  };
}

}  // namespace callspan::cli
