// SPDX-License-Identifier: Apache-2.0
// Tells signal from noise, and applies the gate.
#ifndef CALLSPAN_TOOLS_DIFF_DIFF_VERDICTS_H_
#define CALLSPAN_TOOLS_DIFF_DIFF_VERDICTS_H_

#include <vector>

#include "tools/diff/diff.h"

namespace callspan {

// The costs in each run. Runs that lacked the function have no entry.
using RunCosts = Sides<std::vector<Costs>>;

// Sets `diff.whole`, and a row for each function with all but its cause and origin.
void JudgeChanges(const DiffOptions& options, const RunCosts& whole,
                  const std::vector<RunCosts>& functions, Diff& diff);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_DIFF_DIFF_VERDICTS_H_
