// SPDX-License-Identifier: Apache-2.0
// Keeps the probes' cost in the file true for the whole run. It is measured once, at the start, but
// a core that shares its units or changes its frequency may run them at half that speed later. So
// the time of a fixed piece of similar work, the *pace*, is taken throughout, and scales the cost.
#ifndef CALLSPAN_RUNTIME_CORE_PROBE_COST_H_
#define CALLSPAN_RUNTIME_CORE_PROBE_COST_H_

#include <stdint.h>

#include "runtime/format/process.h"

namespace callspan::runtime {

// All need the process's lock.

// The factor, for ScaleQ32, that takes a time measured just now to the first pace that was seen.
uint64_t FactorToFirstPace();

// The timed costs are at that first pace.
void SetProbeCost(const format::ProbeCost& cost);
void SetTimelineWriteCost(uint64_t ps_per_call);
void SamplePace();
void WriteProbeCost();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_PROBE_COST_H_
