// SPDX-License-Identifier: Apache-2.0
// GCC splits `f` into a small head, which it may inline, and `f.part.0`. The part has the probes
// of `f`, for the callers that hold the head. So that no call counts twice, the head that is left
// out of line takes back a copy of its part.
#ifndef CALLSPAN_GCC_PLUGIN_SPLIT_FUNCTIONS_H_
#define CALLSPAN_GCC_PLUGIN_SPLIT_FUNCTIONS_H_

namespace callspan::gcc {

// Must run just after the inliner, so that it changes no other decision.
void RejoinSplitFunctions();

}  // namespace callspan::gcc

#endif  // CALLSPAN_GCC_PLUGIN_SPLIT_FUNCTIONS_H_
