// SPDX-License-Identifier: Apache-2.0
// Loads the runs of both sides, and compares them.
#ifndef CALLSPAN_TOOLS_DIFF_COMPARE_RUNS_H_
#define CALLSPAN_TOOLS_DIFF_COMPARE_RUNS_H_

#include "absl/status/statusor.h"
#include "tools/diff/diff.h"

namespace callspan {

// Holds one run's profile at a time.
absl::StatusOr<Diff> CompareRuns(const DiffOptions& options);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_DIFF_COMPARE_RUNS_H_
