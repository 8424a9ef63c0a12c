// SPDX-License-Identifier: Apache-2.0
// Turns the ticks of one process into nanoseconds.
#ifndef CALLSPAN_TOOLS_RECORDING_CLOCK_H_
#define CALLSPAN_TOOLS_RECORDING_CLOCK_H_

#include <cstdint>

#include "runtime/format/process.h"
#include "runtime/format/tick_rate.h"

namespace callspan {

class Clock {
 public:
  // Times count from `origin_realtime_ns`, which aligns processes and hosts by their wall clocks.
  Clock(const format::Process& process, uint64_t origin_realtime_ns);

  // False if the file does not give the length of a tick. It is then taken as a nanosecond.
  bool calibrated() const { return calibrated_; }

  uint64_t DurationNs(uint64_t ticks) const { return rate_.ToNs(ticks); }

  // Ticks from before the process began to record count as its start.
  uint64_t TimeNs(uint64_t ticks) const {
    return start_ns_ + DurationNs(ticks > start_ticks_ ? ticks - start_ticks_ : 0);
  }

 private:
  uint64_t start_ticks_;
  uint64_t start_ns_;
  format::TickRate rate_;
  bool calibrated_;
};

inline const format::ClockReading& LatestReading(const format::Process& process) {
  return process.clocks[process.latest_clock % 2];
}

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_CLOCK_H_
