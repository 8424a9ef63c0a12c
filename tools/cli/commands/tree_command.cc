// SPDX-License-Identifier: Apache-2.0
#include "tools/base/status_macros.h"
#include "tools/cli/row_options.h"
#include "tools/cli/view.h"
#include "tools/report/tree_view.h"

namespace callspan::cli {
namespace {

const auto kCallers =
    Flag("callers", "Turn the tree upside down: each function, with its callers under it");
const auto kLevels =
    PositiveCountOption({"levels", "N", "Show only so many levels; no figure changes"});

absl::StatusOr<int> RunTree(const Arguments& arguments) {
  const Output output = OutputOf(arguments);
  const uint64_t levels = arguments.Get(kLevels).value_or(UINT64_MAX);

  ASSIGN_OR_RETURN(Profile profile, LoadFromArguments(arguments));
  const bool callers = arguments.Has(kCallers);
  const bool by_self = callers && !arguments.Has(kFunctionOption);
  ASSIGN_OR_RETURN(const ReportOptions rows, RowOptionsOf(arguments, profile, output, by_self));
  const TreeOptions options = {callers, rows.sort,      rows.functions,
                               levels,  rows.min_share, rows.limit};
  const TreeRows tree = ChooseTreeRows(profile, options);
  if (output.json) {
    PrintJson(profile, [&](JsonWriter& json) { WriteTree(profile, options, tree, json); });
  } else {
    Print(TreeText(profile, options, tree, output.style));
  }
  return FinishView(profile);
}

}  // namespace

Command TreeCommand() {
  const std::vector<Option> own = {kCallers, kLevels, kFoldRecursionOption};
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
