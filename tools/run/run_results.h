// SPDX-License-Identifier: Apache-2.0
// The end of `callspan run`: merges the processes' files, and says what was written.
#ifndef CALLSPAN_TOOLS_RUN_RUN_RESULTS_H_
#define CALLSPAN_TOOLS_RUN_RUN_RESULTS_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "tools/run/launch.h"
#include "tools/run/run_output.h"

namespace callspan {

// Takes a message for the user.
using SayFunction = absl::FunctionRef<void(const std::string&)>;

// Returns false if no process wrote a file. A part that cannot be merged stays, and is named.
bool CollectResults(RunOutput& output, const Ending& ending, SayFunction say);

// The same for the one part of `callspan attach`, which its process may still hold. Returns false,
// having said why, if that cannot be merged.
absl::StatusOr<bool> CollectPart(const RunOutput& output, const std::string& part, SayFunction say);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RUN_RUN_RESULTS_H_
