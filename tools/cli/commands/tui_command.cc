// SPDX-License-Identifier: Apache-2.0
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/cli/progress.h"
#include "tools/cli/row_options.h"
#include "tools/cli/view.h"
#include "tools/tui/browser.h"

namespace callspan::cli {
namespace {

absl::StatusOr<int> RunTui(const Arguments& arguments) {
  if (isatty(STDIN_FILENO) == 0 || isatty(STDOUT_FILENO) == 0) {
    return Error(
        "`tui` needs a terminal for its input and output: over ssh give -t, and in a script use "
        "`callspan report` or `callspan tree`");
  }
  ASSIGN_OR_RETURN(const SourceMap source_map,
                   SourceMap::Parse(arguments.GetAll(kSourceMapOption)));
  ASSIGN_OR_RETURN(ViewOptions view, ViewOptionsOf(arguments));
  tui::RecordingView first = {LoadOptionsOf(arguments), std::move(view)};
  {
    const Progress progress("reading");
    RETURN_IF_ERROR(first.Read());
  }
  ASSIGN_OR_RETURN(const SortKey sort, SortKeyOf(arguments, *first.profile, /*by_self=*/true));
  ASSIGN_OR_RETURN(const Warnings warnings, tui::Browse(std::move(first), sort, source_map));
  const int status = FinishView(warnings);
  std::fflush(stdout);
  std::_Exit(status);
}

}  // namespace

Command TuiCommand() {
  const std::vector<Option> own = {kSortOption, kFoldRecursionOption, kCorrectOption,
                                   kSourceMapOption};
  return {
      .name = "tui",
      .summary = "Browse a recording in the terminal",
      .description =
          "Has screens for functions, the call tree, callers, a flame graph, sessions with their "
          "explanation, and source. It follows a program that is still running. The key ? lists "
          "the others.",
      .operands = Operands::kWords,
      .operands_usage = kRecordingsUsage,
      .options = own + FilterOptions(),
      .examples = {{"callspan tui", "Browse the newest run here"},
                   {"callspan tui --exclude='std::*'",
                    "The same, with the standard library's time in its callers"}},
      .run = RunTui,
  };
}

}  // namespace callspan::cli
