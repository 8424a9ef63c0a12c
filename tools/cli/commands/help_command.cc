// SPDX-License-Identifier: Apache-2.0

#include "tools/base/status_macros.h"
#include "tools/cli/commands.h"
#include "tools/cli/help.h"
#include "tools/cli/terminal.h"

namespace callspan::cli {
namespace {

absl::StatusOr<int> RunHelp(const Arguments& arguments) {
  if (arguments.operands.empty()) Print(OverviewHelp());
  for (const std::string& name : arguments.operands) {
    ASSIGN_OR_RETURN(const Command* command, FindCommand(name));
    Print(CommandHelp(*command));
  }
  return kExitDone;
}

}  // namespace

Command HelpCommand() {
  return {
      .name = "help",
      .summary = "List the commands, or describe one",
      .operands = Operands::kWords,
      .operands_usage = "[COMMAND]",
      .examples = {{"callspan help run", "The options for recording"}},
      .run = RunHelp,
  };
}

}  // namespace callspan::cli
