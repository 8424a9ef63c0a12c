// SPDX-License-Identifier: Apache-2.0
#include "tools/cli/compiler_command.h"

namespace callspan::cli {

Command CxxCommand() { return CompilerCommand(Language::kCxx); }

}  // namespace callspan::cli
