// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/clock.h"

namespace callspan {

Clock::Clock(const format::Process& process, uint64_t origin_realtime_ns)
    : start_ticks_(process.start.ticks),
      start_ns_(process.start_realtime_ns - origin_realtime_ns),
      calibrated_((process.flags & format::kMonotonicClock) != 0) {
  const format::ClockReading& latest = LatestReading(process);
  if (calibrated_ || latest.ticks <= start_ticks_ ||
      latest.monotonic_ns <= process.start.monotonic_ns) {
    return;
  }
  rate_ = format::TickRate(process.start, latest);
  calibrated_ = true;
}

}  // namespace callspan
