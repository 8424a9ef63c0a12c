// SPDX-License-Identifier: Apache-2.0
// The user's pager, for output that is longer than the terminal.
#ifndef CALLSPAN_TOOLS_CLI_PAGER_H_
#define CALLSPAN_TOOLS_CLI_PAGER_H_

#include <cstddef>
#include <string>

#include "tools/cli/option.h"

namespace callspan::cli {

extern const Option kNoPagerOption;

// The rows of the terminal on standard output; zero if it is none.
size_t TerminalHeight();

void ForbidPager();

// Call it before each write to standard output. If the first text would not fit the terminal, the
// pager is started and standard output goes to it from then on.
void PageIfLong(const std::string& text);

// Gives standard output back to the terminal once the user has left the pager, if one is running.
void WaitForPager();

}  // namespace callspan::cli

#endif  // CALLSPAN_TOOLS_CLI_PAGER_H_
