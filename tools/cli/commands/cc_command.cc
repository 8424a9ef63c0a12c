// SPDX-License-Identifier: Apache-2.0
#include "tools/cli/compiler_command.h"

namespace callspan::cli {

Command CcCommand() { return CompilerCommand(Language::kC); }

}  // namespace callspan::cli
