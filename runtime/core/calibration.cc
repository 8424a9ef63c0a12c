// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/calibration.h"

#include "runtime/core/process_state.h"

namespace callspan::runtime {
namespace {

constexpr uint64_t kFirstCalibrationNs = 150 * kNsPerUs;

format::ClockReading first_reading;

// The tightest of a few tries, since the thread may be interrupted between the two clocks.
format::ClockReading ReadClocks() {
  if (state.monotonic_clock) {
    const uint64_t now = MonotonicNs();
    return {now, now};
  }
  format::ClockReading best{};
  uint64_t best_width = UINT64_MAX;
  for (int i = 0; i < 3; ++i) {
    const uint64_t before = ReadCounter();
    const uint64_t ns = MonotonicNs();
    const uint64_t width = ReadCounter() - before;
    if (width <= best_width) {
      best = {before + width / 2, ns};
      best_width = width;
    }
  }
  return best;
}

void SetRate(uint64_t ticks, uint64_t ns) {
  while ((ticks | ns) >> 31 != 0) {
    ticks >>= 1;
    ns >>= 1;
  }
  state.ns_per_tick_q32 = (ns << 32) / Max<uint64_t>(ticks, 1);
  state.ticks_per_ns_q32 = (ticks << 32) / Max<uint64_t>(ns, 1);
}

}  // namespace

void BeginCalibration() {
  FindFastClocks();
  const options::Clock wanted = state.options.clock;
  state.monotonic_clock =
      wanted == options::Clock::kAuto ? !CounterIsUsable() : wanted == options::Clock::kMonotonic;
  first_reading = ReadClocks();
}

void FinishCalibration() {
  // A slow counter, as on some AArch64 systems, needs longer for the same precision.
  constexpr uint64_t kLeastTicks = 4000;
  format::ClockReading now = ReadClocks();
  while (now.monotonic_ns - first_reading.monotonic_ns < kFirstCalibrationNs ||
         now.ticks - first_reading.ticks < kLeastTicks) {
    now = ReadClocks();
  }
  SetRate(now.ticks - first_reading.ticks, now.monotonic_ns - first_reading.monotonic_ns);
}

void MarkRecordingStart() {
  format::Process& header = *state.header;
  header.start = ReadClocks();
  header.start_realtime_ns = ReadClockNs(CLOCK_REALTIME);
  header.paused_ticks = 0;
  MarkClocks();
}

void MarkClocks() {
  format::Process& header = *state.header;
  format::ClockReading now = ReadClocks();
  const uint64_t ns = now.monotonic_ns - header.start.monotonic_ns;
  const uint64_t ticks = now.ticks - header.start.ticks;
  const uint64_t expected = NsToTicks(ns);
  const bool plausible = Excess(ticks, expected) + Excess(expected, ticks) <= expected / 50;
  if (ns < kFirstCalibrationNs || !plausible) {
    // Too early to measure, or the counter stepped: keep the known rate.
    const uint64_t span_ns = Max(ns, kFirstCalibrationNs);
    now = {header.start.ticks + NsToTicks(span_ns), header.start.monotonic_ns + span_ns};
  } else if (ns > 10 * kFirstCalibrationNs) {
    SetRate(ticks, ns);
  }
  const uint32_t next = 1 - header.latest_clock;
  header.clocks[next] = now;
  Publish(header.latest_clock, next);
}

}  // namespace callspan::runtime
