// SPDX-License-Identifier: Apache-2.0
// What the probes cost on this machine.
#ifndef CALLSPAN_RUNTIME_FRONTENDS_PASS_COST_H_
#define CALLSPAN_RUNTIME_FRONTENDS_PASS_COST_H_

#include "runtime/format/process.h"

namespace callspan::runtime {

// Runs the real hooks on a tree of its own. No probe may be on yet.
format::ProbeCost MeasurePassCost();

// From now on the process's cost is that of the hooks of -finstrument-functions, which were
// measured at the same time. It stands for XRay's too. Needs the process's lock.
void AssumeHookCost();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FRONTENDS_PASS_COST_H_
