// SPDX-License-Identifier: Apache-2.0
// Finding and starting other programs.
#ifndef CALLSPAN_TOOLS_PROCESS_PROCESS_H_
#define CALLSPAN_TOOLS_PROCESS_PROCESS_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "tools/process/words.h"

namespace callspan {

// The file that a shell would run for `name`.
std::optional<std::string> FindProgram(const std::string& name);

// Replaces this process. Returns only on failure, with errno set.
void Exec(const Words& command);

// Runs the command, which shares this process's streams, and returns its status as a shell would.
absl::StatusOr<int> RunAndWait(const Words& command);

// All that the command prints on either stream.
absl::StatusOr<std::string> CaptureOutput(const Words& command);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROCESS_PROCESS_H_
