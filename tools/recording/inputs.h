// SPDX-License-Identifier: Apache-2.0
// Turns what the user named into the files to read.
#ifndef CALLSPAN_TOOLS_RECORDING_INPUTS_H_
#define CALLSPAN_TOOLS_RECORDING_INPUTS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace callspan {

// A directory stands for the recordings in it, and a pid for those of FindLiveRecordings. With no
// names, the result is the newest run in the current directory, with all its processes.
absl::StatusOr<std::vector<std::string>> ResolveInputs(const std::vector<std::string>& names);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_INPUTS_H_
