// SPDX-License-Identifier: Apache-2.0
// Runs the instructions that the plugins emit, to measure them.
#ifndef CALLSPAN_RUNTIME_FRONTENDS_PASS_PROBE_RUNNER_H_
#define CALLSPAN_RUNTIME_FRONTENDS_PASS_PROBE_RUNNER_H_

#include "runtime/overhead/probe_cost.h"

namespace callspan::runtime {

CallCosts MeasurePassCosts() CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FRONTENDS_PASS_PROBE_RUNNER_H_
