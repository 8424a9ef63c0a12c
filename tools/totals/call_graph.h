// SPDX-License-Identifier: Apache-2.0
// The edges between functions.
#ifndef CALLSPAN_TOOLS_TOTALS_CALL_GRAPH_H_
#define CALLSPAN_TOOLS_TOTALS_CALL_GRAPH_H_

#include <cstdint>
#include <vector>

#include "tools/profile/profile.h"

namespace callspan {

// The calls of `callee` that `caller` made. Totals count recursion through the same edge once.
struct Edge {
  uint32_t group;
  FunctionId caller;  // kNoFunction for outermost calls.
  FunctionId callee;
  Costs costs;
};

// By group, then by falling total time.
std::vector<Edge> CallEdges(const Profile& profile);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_TOTALS_CALL_GRAPH_H_
