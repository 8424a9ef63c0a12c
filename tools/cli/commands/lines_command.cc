// SPDX-License-Identifier: Apache-2.0
#include "tools/base/status_macros.h"
#include "tools/cli/command.h"
#include "tools/cli/terminal.h"
#include "tools/cli/view.h"
#include "tools/report/line_report.h"
#include "tools/totals/line_costs.h"

namespace callspan::cli {
namespace {

const auto kCallSites =
    Flag("call-sites", "Charge the time in each function to the line that called it");

absl::StatusOr<int> RunLines(const Arguments& arguments) {
  const Output output = OutputOf(arguments);
  LineOptions options = {.choice = {.call_sites = arguments.Has(kCallSites)},
                         .limit = output.limit};
  ASSIGN_OR_RETURN(options.source_map, SourceMap::Parse(arguments.GetAll(kSourceMapOption)));
  ASSIGN_OR_RETURN(const ViewOptions view, ViewOptionsOf(arguments));
  ASSIGN_OR_RETURN(Profile profile,
                   LoadProfile(LoadOptionsOf(arguments, /*usually_inline=*/true), view));
  RETURN_IF_ERROR(RequireLines(profile));
  ASSIGN_OR_RETURN(options.choice.functions, SelectedFunctions(profile, arguments));
  if (output.json) {
    PrintJson(profile, [&](JsonWriter& json) { WriteLines(profile, options, json); });
  } else if (arguments.Has(kFunctionOption)) {
    Print(AnnotatedSourceText(profile, options, output.style));
  } else {
    Print(HottestLinesText(profile, options, output.style));
  }
  return FinishView(profile);
}

}  // namespace

Command LinesCommand() {
  const std::vector<Option> own = {
      WithHelp(kFunctionOption, "Print the annotated source of these functions"), kCallSites,
      kSourceMapOption, kPerThreadOption, kCorrectOption};
  return {
      .name = "lines",
      .summary = "Show the hottest source lines, or annotated source",
      .description =
          "Reads a recording in sample mode, or one in lines mode, which has exact hits. A sample "
          "in code without source goes to the nearest calling line that has source; if no frame "
          "has any, to a row for its thread.",
      .operands = Operands::kWords,
      .operands_usage = kRecordingsUsage,
      .options = own + FilterOptions() + OutputOptions(),
      .examples = {{"callspan lines --function=parse", "The source of `parse`, with its costs"},
                   {"callspan lines --exclude='file:/usr/*'",
                    "Charge inlined library code to your own lines"}},
      .run = RunLines,
  };
}

}  // namespace callspan::cli
