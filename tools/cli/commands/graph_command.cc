// SPDX-License-Identifier: Apache-2.0
#include "tools/base/status_macros.h"
#include "tools/cli/row_options.h"
#include "tools/cli/view.h"
#include "tools/report/graph_view.h"

namespace callspan::cli {
namespace {

absl::StatusOr<int> RunGraph(const Arguments& arguments) {
  const Output output = OutputOf(arguments);
  ASSIGN_OR_RETURN(const Profile profile, LoadFromArguments(arguments));
  ASSIGN_OR_RETURN(const ReportOptions options,
                   RowOptionsOf(arguments, profile, output, /*by_self=*/false));
  const GraphRows graph = ChooseGraphRows(profile, options);
  if (output.json) {
    PrintJson(profile, [&](JsonWriter& json) { WriteGraph(profile, graph, json); });
  } else {
    Print(GraphText(profile, options, graph, output.style));
  }
  return FinishView(profile);
}

}  // namespace

Command GraphCommand() {
  return {
      .name = "graph",
      .summary = "Show each function with its callers and callees",
      .description =
          "A caller's row has the function's calls and time that came from that caller. A "
          "callee's row has the callee's calls and time that came from the function.",
      .operands = Operands::kWords,
      .operands_usage = kRecordingsUsage,
      .options = RowOptions("Show only these functions") + FilterOptions() + OutputOptions(),
      .examples = {{"callspan graph --function=db::get", "Who calls `db::get`, and what it calls"}},
      .run = RunGraph,
  };
}

}  // namespace callspan::cli
