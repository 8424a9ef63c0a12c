// SPDX-License-Identifier: Apache-2.0
// Keeps the probes' cost in the file true for the whole run. It is measured once, at the start, but
// a core that shares its units or changes its frequency may run them at half that speed later. So
// the time of a fixed piece of similar work, the *pace*, is taken throughout, and scales the cost.
#ifndef CALLSPAN_RUNTIME_OVERHEAD_PROBE_COST_H_
#define CALLSPAN_RUNTIME_OVERHEAD_PROBE_COST_H_

#include <stdint.h>

#include "runtime/format/process.h"

namespace callspan::runtime {

// All need the process's lock.

inline uint64_t ScaleQ32(uint64_t value, uint64_t factor) {
  return static_cast<uint64_t>(static_cast<__uint128_t>(value) * factor >> 32);
}

// The factor, for ScaleQ32, that takes a time measured just now to the first pace that was seen.
uint64_t FactorToFirstPace();

// The timed costs are at that first pace.
void SetProbeCost(const format::ProbeCost& cost);
// The cost of the hooks of -finstrument-functions, which stands for XRay's too, and from
// AssumeHookCost on for all.
void SetHookCost(const format::ProbeCost& cost);
void AssumeHookCost();
void SamplePace();
void WriteProbeCost(format::Process& process);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OVERHEAD_PROBE_COST_H_
