// SPDX-License-Identifier: Apache-2.0
// Help text, made from the table of commands.
#ifndef CALLSPAN_TOOLS_CLI_HELP_H_
#define CALLSPAN_TOOLS_CLI_HELP_H_

#include <string>

#include "tools/cli/command.h"

namespace callspan::cli {

std::string OverviewHelp();
std::string CommandHelp(const Command& command);

// "callspan report [OPTIONS] [RECORDING...]".
std::string Usage(const Command& command);
// "-o, --out=FILE".
std::string OptionSyntax(const Option& option);
// The option's help, with its choices.
std::string OptionHelp(const Option& option);

}  // namespace callspan::cli

#endif  // CALLSPAN_TOOLS_CLI_HELP_H_
