// SPDX-License-Identifier: Apache-2.0
#include "runtime/overhead/probe_benchmark.h"

#include <string.h>

#include "runtime/overhead/pace.h"
#include "runtime/process/thread_variables.h"
#include "runtime/tree/call_tree.h"

namespace callspan::runtime {
namespace {

constexpr int kCalls = 100;
constexpr int kRounds = 7;
constexpr uint32_t kCountedGate = abi::kGateHooked | 1 << kGateIdShift;
constexpr uint32_t kTimedGate = abi::kGateHooked | kGateTimed | 2 << kGateIdShift | 1;
constexpr uint32_t kLineGate = abi::kGateHooked | kGateTimed | 3 << kGateIdShift | 2;

struct Bench {
  Node root = EmptyNode();
  Node counted = EmptyNode();
  Node timed = EmptyNode();
  Node line = EmptyNode();
  Node idle = EmptyNode();
  alignas(8) char events[kCalls * 8 + 64] = {};
};

constinit Bench bench;

[[gnu::noinline]] void PlainCall() { asm volatile(""); }

void Plant(Node& node, uint32_t gate, uint16_t flags) {
  node.gate = gate;
  node.flags = flags;
  node.event_code = 1;
  node.parent = reinterpret_cast<uint64_t>(&bench.root);
  node.frame_distance = bench.root.frame - kBenchmarkFrame;
  CacheChild(&bench.root, &node);
}

struct Round {
  uint64_t ticks;
  uint64_t callee_ticks;
};

// The median round: the first is cold, and any may be interrupted.
Round Measure(void (*call)(), Node* cursor = &bench.root) CALLSPAN_LOCKED {
  const ThreadVariables own = local;
  const uint32_t limit = live.timeline_limit;
  live.gap_ticks = UINT64_MAX;
  live.timeline_limit = kCalls * 8 + 16;
  live.epoch = ++state.last_epoch;
  Round sorted[kRounds] = {};
  for (int round = 0; round < kRounds; ++round) {
    memset(bench.events, 0, sizeof(bench.events));
    bench.timed.self_ticks = 0;
    local = {.cursor = cursor,
             .admitted_gates = cursor == &bench.idle ? kGatesOutsideSessions : kAllGates,
             .epoch = live.epoch,
             .last_ticks = ReadTicks(),
             .poll_ticks = UINT64_MAX,
             .events = bench.events,
             .credit = INT32_MAX};
    const uint64_t start = ReadTicks();
    for (int i = 0; i < kCalls; ++i) call();
    const uint64_t ticks = ReadTicks() - start;
    int place = round;
    for (; place > 0 && sorted[place - 1].ticks > ticks; --place) sorted[place] = sorted[place - 1];
    sorted[place] = {ticks, bench.timed.self_ticks};
  }
  live.gap_ticks = live.epoch = 0;
  live.timeline_limit = limit;
  local = own;
  const Round& median = sorted[kRounds / 2];
  const uint64_t ticks = AtFirstPace(median.ticks);
  return {ticks, median.callee_ticks * ticks / Max<uint64_t>(median.ticks, 1)};
}

uint32_t PsPerCall(uint64_t ticks) {
  return static_cast<uint32_t>(TicksToNs(ticks * 1000) / kCalls);
}

}  // namespace

uint32_t MeasurePs(void (*run)()) {
  return PsPerCall(Excess(Measure(run).ticks, Measure(PlainCall).ticks));
}

CallCosts MeasureProbes(const ProbeRunner& runner) {
  Plant(bench.counted, kCountedGate, format::kNodeCounted);
  Plant(bench.timed, kTimedGate, 0);
  Plant(bench.line, kLineGate, format::kNodeLine);
  bench.idle.flags = kNodeIdle;
  CallCosts costs = {};
  format::ProbeCost& cost = costs.recorded;

  runner.set_gate(kTimedGate);
  const Round timed = Measure(runner.call);
  // The plain call is not subtracted: here it overlaps the clock, which a program's work does not.
  const uint32_t whole = PsPerCall(timed.ticks);
  cost.timed_inside_ps = Min(PsPerCall(timed.callee_ticks), whole);
  cost.timed_outside_ps = whole - cost.timed_inside_ps;

  runner.set_gate(runner.skipped_gate);
  costs.skipped_ps =
      PsPerCall(Excess(Measure(runner.call, &bench.idle).ticks, Measure(PlainCall).ticks));
  if (HasBudget()) {
    runner.set_gate(kCountedGate);
    cost.counted_ps = MeasurePs(runner.call);
  }
  if (state.options.mode == format::Mode::kLines && runner.line != nullptr) {
    runner.set_gate(kLineGate);
    cost.line_ps = PsPerCall(Measure(runner.line).ticks);
  }
  return costs;
}

}  // namespace callspan::runtime
