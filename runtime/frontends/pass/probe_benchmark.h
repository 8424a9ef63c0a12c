// SPDX-License-Identifier: Apache-2.0
// What the probes cost on this machine.
#ifndef CALLSPAN_RUNTIME_FRONTENDS_PASS_PROBE_BENCHMARK_H_
#define CALLSPAN_RUNTIME_FRONTENDS_PASS_PROBE_BENCHMARK_H_

#include "runtime/format/process.h"

namespace callspan::runtime {

// Runs the real hooks on a tree of its own. No probe may be on yet.
format::ProbeCost MeasurePassCost();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FRONTENDS_PASS_PROBE_BENCHMARK_H_
