// SPDX-License-Identifier: Apache-2.0
// A loop that makes far more calls than usual takes more time of its own too, and is preempted in
// it. As a cause apart, that time could outrank the calls that it comes from.
#ifndef CALLSPAN_TOOLS_CALLS_CALLING_TIME_H_
#define CALLSPAN_TOOLS_CALLS_CALLING_TIME_H_

#include "tools/calls/typical_calls.h"

namespace callspan {

// `actual`, with such time moved from the caller to the callees: as much of the caller's extra CPU
// time as its usual time for each of them explains, and that part of its preemption.
PathCosts WithCallingTimeMoved(PathCosts actual, const PathCosts& typical,
                               const FoldedPaths& paths);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_CALLS_CALLING_TIME_H_
