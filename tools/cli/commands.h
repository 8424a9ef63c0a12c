// SPDX-License-Identifier: Apache-2.0
// The one table of commands.
#ifndef CALLSPAN_TOOLS_CLI_COMMANDS_H_
#define CALLSPAN_TOOLS_CLI_COMMANDS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/cli/command.h"

namespace callspan::cli {

struct CommandGroup {
  std::string title;
  std::vector<Command> commands;
};

const std::vector<CommandGroup>& CommandGroups();

absl::StatusOr<const Command*> FindCommand(const std::string& name);

}  // namespace callspan::cli

#endif  // CALLSPAN_TOOLS_CLI_COMMANDS_H_
