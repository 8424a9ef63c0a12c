// SPDX-License-Identifier: Apache-2.0
// What `cc`, `c++` and `flags` share.
#ifndef CALLSPAN_TOOLS_CLI_COMPILER_COMMAND_H_
#define CALLSPAN_TOOLS_CLI_COMPILER_COMMAND_H_

#include <vector>

#include "tools/cli/command.h"
#include "tools/compile/wrapper.h"

namespace callspan::cli {

// For help and completion: tools/compile takes these options out of the words itself.
std::vector<Option> BuildOptionsHelp();

Command CompilerCommand(Language language);

}  // namespace callspan::cli

#endif  // CALLSPAN_TOOLS_CLI_COMPILER_COMMAND_H_
