// SPDX-License-Identifier: Apache-2.0
// Turns the ticks of one process into nanoseconds.
#ifndef CALLSPAN_TOOLS_RECORDING_CLOCK_H_
#define CALLSPAN_TOOLS_RECORDING_CLOCK_H_

#include <cstdint>

#include "runtime/format/process.h"

namespace callspan {

class Clock {
 public:
  // Times count from `origin_realtime_ns`, which aligns processes and hosts by their wall clocks.
  Clock(const format::Process& process, uint64_t origin_realtime_ns);

  // False if the file does not give the length of a tick. It is then taken as a nanosecond.
  bool calibrated() const { return calibrated_; }

  uint64_t DurationNs(uint64_t ticks) const {
    return static_cast<uint64_t>((static_cast<__uint128_t>(ticks) * tick_length_) >> kFractionBits);
  }

  // Ticks from before the process began to record count as its start.
  uint64_t TimeNs(uint64_t ticks) const {
    return start_ns_ + DurationNs(ticks > start_ticks_ ? ticks - start_ticks_ : 0);
  }

 private:
  static constexpr int kFractionBits = 40;

  uint64_t start_ticks_;
  uint64_t start_ns_;
  uint64_t tick_length_ = uint64_t{1} << kFractionBits;
  bool calibrated_;
};

inline const format::ClockReading& LatestReading(const format::Process& process) {
  return process.clocks[process.latest_clock % 2];
}

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_CLOCK_H_
