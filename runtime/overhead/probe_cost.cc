// SPDX-License-Identifier: Apache-2.0
#include "runtime/overhead/probe_cost.h"

#include "runtime/process/process_state.h"

namespace callspan::runtime {
namespace {

struct Costs {
  format::ProbeCost measured;
  format::ProbeCost of_hooks;
  uint64_t first_pace;
  uint64_t pace_sum;
  uint64_t pace_count;
};
constinit Costs costs = {};

struct Tally {
  volatile uint64_t last_ticks;
  volatile uint64_t sums[4];
};

// A clock reading among about as many loads and stores as a hook has.
[[gnu::noinline]] void MimicEvent(Tally& tally) {
  const uint64_t delta = ReadTicks() - tally.last_ticks;
  tally.last_ticks = tally.last_ticks + delta;
#pragma GCC unroll 4
  for (volatile uint64_t& sum : tally.sums) sum = sum + delta;
}

// In ticks. It takes a few microseconds.
uint64_t MeasurePace() {
  constexpr int kEvents = 40;
  void (*volatile event)(Tally&) = MimicEvent;
  Tally tally = {};
  // The best of three: the first is cold, and any may be interrupted.
  uint64_t best = UINT64_MAX;
  for (int round = 0; round < 3; ++round) {
    const uint64_t start = ReadTicks();
    for (int i = 0; i < kEvents; ++i) event(tally);
    best = Min(best, ReadTicks() - start);
  }
  return Max<uint64_t>(best, 1);
}

uint32_t AtMeanPace(uint32_t ps) {
  if (costs.pace_count == 0) return ps;
  return static_cast<uint32_t>(ps * (costs.pace_sum / costs.pace_count) / costs.first_pace);
}

}  // namespace

uint64_t FactorToFirstPace() {
  const uint64_t pace = MeasurePace();
  if (costs.first_pace == 0) costs.first_pace = pace;
  return (Min<uint64_t>(costs.first_pace, UINT32_MAX) << 32) / pace;
}

void SetProbeCost(const format::ProbeCost& cost) { costs.measured = cost; }

void SetHookCost(const format::ProbeCost& cost) { costs.of_hooks = cost; }

void AssumeHookCost() { costs.measured = costs.of_hooks; }

void SamplePace() {
  if (!state.timed || costs.first_pace == 0) return;
  // More than this is a clock that stepped.
  constexpr uint64_t kMostFactor = 8;
  costs.pace_sum += Min(MeasurePace(), kMostFactor * costs.first_pace);
  ++costs.pace_count;
}

void WriteProbeCost(format::Process& process) {
  const format::ProbeCost& cost = costs.measured;
  // A counted call waits for memory, which the pace does not reflect.
  process.probe_cost = {.timed_inside_ps = AtMeanPace(cost.timed_inside_ps),
                        .timed_outside_ps = AtMeanPace(cost.timed_outside_ps),
                        .counted_ps = cost.counted_ps,
                        .line_ps = AtMeanPace(cost.line_ps)};
}

}  // namespace callspan::runtime
