// SPDX-License-Identifier: Apache-2.0
// The CALLSPAN_ variables as options, for the commands that record.
#ifndef CALLSPAN_TOOLS_CLI_VARIABLE_OPTIONS_H_
#define CALLSPAN_TOOLS_CLI_VARIABLE_OPTIONS_H_

#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "runtime/options/options.h"
#include "tools/cli/command.h"

namespace callspan::cli {

std::vector<Option> VariableOptions();

// Sets the variables whose options were given.
void ExportOptions(const Arguments& arguments);

// What becomes of an @FILE among selectors. A process of another user may be unable to read it.
enum class SelectorFileForm { kName, kSpellOut };

// Reads the variables as the runtime will, shows them to `read`, and pins their selectors. Warnings
// are left to the runtime, so that they come once.
absl::Status SettleVariables(const Arguments& arguments, SelectorFileForm files,
                             absl::FunctionRef<void(const options::Options&)> read);

}  // namespace callspan::cli

#endif  // CALLSPAN_TOOLS_CLI_VARIABLE_OPTIONS_H_
