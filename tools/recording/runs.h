// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TOOLS_RECORDING_RUNS_H_
#define CALLSPAN_TOOLS_RECORDING_RUNS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace callspan {

// The files of each run among the named files and directories. A run is what shares a run id, as a
// process and its forks do, or else files of different MPI ranks in one directory.
absl::StatusOr<std::vector<std::vector<std::string>>> GroupIntoRuns(
    const std::vector<std::string>& names);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_RUNS_H_
