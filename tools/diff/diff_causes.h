// SPDX-License-Identifier: Apache-2.0
// Finds where changes start. A function's change has four parts: its own code, the calls that it
// makes, what its callees do for every caller, and how often it is called. The first two are its
// own doing.
#ifndef CALLSPAN_TOOLS_DIFF_DIFF_CAUSES_H_
#define CALLSPAN_TOOLS_DIFF_DIFF_CAUSES_H_

#include <vector>

#include "tools/diff/diff.h"

namespace callspan {

// The medians of the runs.
struct DiffEdge {
  FunctionId caller;  // kNoFunction for outermost calls.
  FunctionId callee;
  Sides<double> calls;
  Sides<double> total;           // Of the metric.
  bool calls_estimated = false;  // Samples shared out the callee's calls among its callers.
};

// Sets each row's cause, other and origin. The rows must still be in the order of the functions.
void FindDiffCauses(const std::vector<DiffEdge>& edges, Diff& diff);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_DIFF_DIFF_CAUSES_H_
