// SPDX-License-Identifier: Apache-2.0
#include "tools/cli/compiler_command.h"

namespace callspan::cli {

Command CxxCommand() { return CompilerCommand(driver::Language::kCxx); }

}  // namespace callspan::cli
