// SPDX-License-Identifier: Apache-2.0
#include "runtime/overhead/pace.h"

namespace callspan::runtime {
namespace {

uint64_t first_pace CALLSPAN_GUARDED = 0;
uint64_t pace_sum CALLSPAN_GUARDED = 0;
uint64_t pace_count CALLSPAN_GUARDED = 0;

struct Scratch {
  volatile uint64_t last_ticks;
  volatile uint64_t sums[4];
};

// A clock reading among about as many loads and stores as a hook has.
[[gnu::noinline]] void MimicEvent(Scratch& scratch) {
  const uint64_t delta = ReadTicks() - scratch.last_ticks;
  scratch.last_ticks = scratch.last_ticks + delta;
#pragma GCC unroll 4
  for (volatile uint64_t& sum : scratch.sums) sum = sum + delta;
}

// In ticks. It takes a few microseconds.
uint64_t MeasurePace() {
  constexpr int kEvents = 40;
  void (*volatile event)(Scratch&) = MimicEvent;
  Scratch scratch = {};
  // The best of three: the first is cold, and any may be interrupted.
  uint64_t best = UINT64_MAX;
  for (int round = 0; round < 3; ++round) {
    const uint64_t start = ReadTicks();
    for (int i = 0; i < kEvents; ++i) event(scratch);
    best = Min(best, ReadTicks() - start);
  }
  return Max<uint64_t>(best, 1);
}

}  // namespace

uint64_t AtFirstPace(uint64_t time) {
  const uint64_t pace = MeasurePace();
  if (first_pace == 0) first_pace = pace;
  return time * first_pace / pace;
}

uint32_t AtMeanPace(uint32_t time) {
  return pace_count == 0 ? time
                         : static_cast<uint32_t>(time * (pace_sum / pace_count) / first_pace);
}

void SamplePace() {
  if (first_pace == 0) return;
  // More than this is a clock that stepped.
  constexpr uint64_t kMostFactor = 8;
  pace_sum += Min(MeasurePace(), kMostFactor * first_pace);
  ++pace_count;
}

}  // namespace callspan::runtime
