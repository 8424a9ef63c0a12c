// SPDX-License-Identifier: Apache-2.0
// What the commands of single calls share: `sessions` and `calls` list them, and `show` and
// `explain` choose one.
#ifndef CALLSPAN_TOOLS_CLI_CALL_CHOICE_H_
#define CALLSPAN_TOOLS_CLI_CALL_CHOICE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/calls/call_list.h"
#include "tools/cli/command.h"

namespace callspan::cli {

std::vector<Option> ListOptions(const std::string& function_help);

// Runs a command that lists. `noun` is what it lists, such as "session".
absl::StatusOr<int> RunCallList(const Arguments& arguments, const std::string& noun,
                                decltype(ListCalls)* list_of);

std::vector<Option> OneCallOptions();

// The call that --id names, or else the slowest. `command` is for messages.
absl::StatusOr<CallId> ChosenCall(Profile& profile, const Arguments& arguments,
                                  const std::string& command);

}  // namespace callspan::cli

#endif  // CALLSPAN_TOOLS_CLI_CALL_CHOICE_H_
