// SPDX-License-Identifier: Apache-2.0
#include "runtime/overhead/process_cpu_clock.h"

#include "runtime/os/clocks.h"

namespace callspan::runtime {

uint64_t ProcessCpuClock::ReadNs() {
  // Other threads' time is counted only at their ticks, so a shorter stretch gives no true rate.
  constexpr uint64_t kShortestStretchNs = 4 * kNsPerMs;
  const uint64_t cpu_ns = ReadClockNs(CLOCK_PROCESS_CPUTIME_ID);
  const uint64_t wall_ns = MonotonicNs();
  if (first_wall_ns_ == 0) {
    first_wall_ns_ = wall_ns;
  } else if (wall_ns - wall_ns_ >= kShortestStretchNs) {
    cpu_ns_per_us_ = Excess(cpu_ns, cpu_ns_) / ((wall_ns - wall_ns_) / kNsPerUs);
  } else {
    return cpu_ns;
  }
  wall_ns_ = wall_ns;
  return cpu_ns_ = cpu_ns;
}

uint64_t ProcessCpuClock::EstimateNs() {
  // Periodic work reads the clock sooner than this. A young recording has no rate to go by.
  constexpr uint64_t kLongestEstimateNs = 20 * kNsPerMs;
  const uint64_t since_ns = MonotonicNs() - wall_ns_;
  if (since_ns >= Min(wall_ns_ - first_wall_ns_, kLongestEstimateNs)) return ReadNs();
  return cpu_ns_ + since_ns / kNsPerUs * cpu_ns_per_us_;
}

}  // namespace callspan::runtime
