// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TOOLS_CLI_PARSE_ARGUMENTS_H_
#define CALLSPAN_TOOLS_CLI_PARSE_ARGUMENTS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/cli/command.h"

namespace callspan::cli {

// `words` follow the command's name.
absl::StatusOr<Arguments> ParseArguments(const Command& command, std::vector<std::string> words);

}  // namespace callspan::cli

#endif  // CALLSPAN_TOOLS_CLI_PARSE_ARGUMENTS_H_
