// SPDX-License-Identifier: Apache-2.0
// The length of a tick. The runtime and the tools both convert with this, so that the nanoseconds
// which the runtime stores agree with those that a reader derives from ticks.
#ifndef CALLSPAN_RUNTIME_FORMAT_TICK_RATE_H_
#define CALLSPAN_RUNTIME_FORMAT_TICK_RATE_H_

#include <stdint.h>

#include "runtime/format/process.h"

namespace callspan::format {

class TickRate {
 public:
  // One tick is one nanosecond.
  constexpr TickRate() = default;

  // Both of `later`'s clocks must be ahead of `earlier`'s.
  constexpr TickRate(const ClockReading& earlier, const ClockReading& later)
      : ns_per_tick_(Ratio(later.monotonic_ns - earlier.monotonic_ns, later.ticks - earlier.ticks)),
        ticks_per_ns_(
            Ratio(later.ticks - earlier.ticks, later.monotonic_ns - earlier.monotonic_ns)) {}

  constexpr uint64_t ToNs(uint64_t ticks) const { return Scale(ticks, ns_per_tick_); }
  constexpr uint64_t ToTicks(uint64_t ns) const { return Scale(ns, ticks_per_ns_); }

 private:
  static constexpr int kFractionBits = 40;

  // Long division, since the runtime has no library to divide 128 bits with.
  static constexpr uint64_t Ratio(uint64_t dividend, uint64_t divisor) {
    uint64_t quotient = dividend / divisor;
    __uint128_t rest = dividend % divisor;
    for (int bit = 0; bit < kFractionBits; ++bit) {
      rest *= 2;
      quotient = 2 * quotient + (rest >= divisor ? 1 : 0);
      if (rest >= divisor) rest -= divisor;
    }
    return quotient;
  }

  static constexpr uint64_t Scale(uint64_t value, uint64_t factor) {
    const __uint128_t scaled = static_cast<__uint128_t>(value) * factor >> kFractionBits;
    return scaled < INT64_MAX ? static_cast<uint64_t>(scaled) : INT64_MAX;
  }

  uint64_t ns_per_tick_ = uint64_t{1} << kFractionBits;
  uint64_t ticks_per_ns_ = uint64_t{1} << kFractionBits;
};

}  // namespace callspan::format

#endif  // CALLSPAN_RUNTIME_FORMAT_TICK_RATE_H_
