// SPDX-License-Identifier: Apache-2.0
// The process's CPU time, for the budget. Reading the clock makes the kernel end a spent time slice
// at once rather than at its next tick. Doing that every millisecond, with the lock held, triples
// the context switches of a program that has more threads than cores.
#ifndef CALLSPAN_RUNTIME_OVERHEAD_PROCESS_CPU_CLOCK_H_
#define CALLSPAN_RUNTIME_OVERHEAD_PROCESS_CPU_CLOCK_H_

#include <stdint.h>

#include "runtime/process/process_state.h"

namespace callspan::runtime {

class ProcessCpuClock {
 public:
  uint64_t ReadNs() CALLSPAN_LOCKED;
  // Extrapolates from the last two readings, if they are recent.
  uint64_t EstimateNs() CALLSPAN_LOCKED;

 private:
  uint64_t first_wall_ns_ CALLSPAN_GUARDED = 0;
  // At the last reading.
  uint64_t wall_ns_ CALLSPAN_GUARDED = 0;
  uint64_t cpu_ns_ CALLSPAN_GUARDED = 0;
  uint64_t cpu_ns_per_us_ CALLSPAN_GUARDED = 0;  // Since the one before.
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OVERHEAD_PROCESS_CPU_CLOCK_H_
