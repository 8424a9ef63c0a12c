// SPDX-License-Identifier: Apache-2.0
#include "runtime/process/event_clock.h"

#include "runtime/os/syscalls.h"
#include "runtime/process/process_state.h"

namespace callspan::runtime {
namespace {

constexpr uint64_t kFirstReadingsApartNs = 150 * kNsPerUs;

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

}  // namespace

void BeginTickRate() {
  FindFastClocks();
  const options::Clock wanted = state.options.clock;
  state.monotonic_clock =
      wanted == options::Clock::kAuto ? !CounterIsUsable() : wanted == options::Clock::kMonotonic;
  first_reading = ReadClocks();
}

void FinishTickRate() {
  // A slow counter, as on some AArch64 systems, needs longer for the same precision.
  constexpr uint64_t kLeastTicks = 4000;
  format::ClockReading now = ReadClocks();
  while (now.monotonic_ns - first_reading.monotonic_ns < kFirstReadingsApartNs ||
         now.ticks - first_reading.ticks < kLeastTicks) {
    now = ReadClocks();
  }
  state.tick_rate = {first_reading, now};
  state.syscall_ticks = UINT64_MAX;
  for (int i = 0; i < 3; ++i) {
    const uint64_t start = ReadTicks();
    ProcessId();
    state.syscall_ticks = Min(state.syscall_ticks, ReadTicks() - start);
  }
}

void MarkRecordingStart(format::Process& header) {
  header.start = ReadClocks();
  header.start_realtime_ns = ReadClockNs(CLOCK_REALTIME);
  header.paused_ticks = 0;
  MarkClocks(header);
}

void MarkClocks(format::Process& header) {
  format::ClockReading now = ReadClocks();
  const uint64_t ns = now.monotonic_ns - header.start.monotonic_ns;
  const uint64_t ticks = now.ticks - header.start.ticks;
  const uint64_t expected = NsToTicks(ns);
  const bool plausible = Excess(ticks, expected) + Excess(expected, ticks) <= expected / 50;
  if (ns < kFirstReadingsApartNs || !plausible) {
    // Too early to measure, or the counter stepped: keep the known rate.
    const uint64_t span_ns = Max(ns, kFirstReadingsApartNs);
    now = {header.start.ticks + NsToTicks(span_ns), header.start.monotonic_ns + span_ns};
  } else if (ns > 10 * kFirstReadingsApartNs) {
    state.tick_rate = {header.start, now};
  }
  const uint32_t next = 1 - header.latest_clock;
  header.clocks[next] = now;
  Publish(header.latest_clock, next);
}

}  // namespace callspan::runtime
