// SPDX-License-Identifier: Apache-2.0
#include "tools/cli/commands.h"

#include "absl/strings/match.h"
#include "tools/base/errors.h"

namespace callspan::cli {

// Each is defined in commands/VERB_command.cc.
Command CcCommand();
Command CxxCommand();
Command FlagsCommand();
Command HelpCommand();
Command HtmlCommand();
Command RunCommand();
Command AttachCommand();
Command ListCommand();
Command LinesCommand();
Command ReportCommand();
Command TreeCommand();
Command TuiCommand();
Command GraphCommand();
Command LocksCommand();
Command InfoCommand();
Command MergeCommand();
Command SessionsCommand();
Command CallsCommand();
Command ReplayCommand();
Command ShowCommand();
Command ExplainCommand();
Command StacksCommand();
Command ControlCommand();
Command AdviseCommand();
Command DiffCommand();
Command ExportCommand();

const std::vector<CommandGroup>& CommandGroups() {
  static const std::vector<CommandGroup> groups = {
      {"Build and record",
       {CcCommand(), CxxCommand(), FlagsCommand(), ListCommand(), RunCommand(), AttachCommand(),
        ControlCommand(), AdviseCommand()}},
      {"Read totals",
       {ReportCommand(), TreeCommand(), GraphCommand(), LinesCommand(), LocksCommand(),
        InfoCommand(), TuiCommand()}},
      {"Read single calls",
       {ReplayCommand(), SessionsCommand(), CallsCommand(), ShowCommand(), ExplainCommand(),
        StacksCommand()}},
      {"Compare and share", {DiffCommand(), ExportCommand(), HtmlCommand(), MergeCommand()}},
      {"Other", {HelpCommand()}},
  };
  return groups;
}

absl::StatusOr<const Command*> FindCommand(const std::string& name) {
  for (const CommandGroup& group : CommandGroups()) {
    for (const Command& command : group.commands) {
      if (absl::EqualsIgnoreCase(command.name, name)) return &command;
    }
  }
  return Error("unknown command '", name, "': `callspan help` lists the commands");
}

}  // namespace callspan::cli
