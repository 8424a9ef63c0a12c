// SPDX-License-Identifier: Apache-2.0
// The probes' cost is measured once, at the start, but a core that shares its units or changes its
// frequency may run them at half that speed later. So the time of a fixed piece of similar work,
// the *pace*, is taken throughout, and scales the cost.
#ifndef CALLSPAN_RUNTIME_OVERHEAD_PACE_H_
#define CALLSPAN_RUNTIME_OVERHEAD_PACE_H_

#include <stdint.h>

#include "runtime/process/process_state.h"

namespace callspan::runtime {

// A time that was measured just now, as it would have been at the first pace that was seen.
uint64_t AtFirstPace(uint64_t time) CALLSPAN_LOCKED;

// A time at the first pace, as it is on average.
uint32_t AtMeanPace(uint32_t time) CALLSPAN_LOCKED;

void SamplePace() CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OVERHEAD_PACE_H_
