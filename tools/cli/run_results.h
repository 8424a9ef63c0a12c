// SPDX-License-Identifier: Apache-2.0
// The end of `callspan run`: merges the processes' files, and says what was written.
#ifndef CALLSPAN_TOOLS_CLI_RUN_RESULTS_H_
#define CALLSPAN_TOOLS_CLI_RUN_RESULTS_H_

#include "tools/run/run_output.h"

namespace callspan::cli {

// Returns false if no process wrote a file. A part that cannot be merged stays, and is named.
bool CollectResults(const driver::RunOutput& output, bool descendants_remain);

}  // namespace callspan::cli

#endif  // CALLSPAN_TOOLS_CLI_RUN_RESULTS_H_
