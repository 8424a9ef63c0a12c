// SPDX-License-Identifier: Apache-2.0
#include "runtime/frontends/pass/probe_benchmark.h"

#include <string.h>

#include "runtime/core/step.h"
#include "runtime/frontends/functions/instrument_functions.h"
#include "runtime/frontends/pass/pass.h"
#include "runtime/overhead/probe_cost.h"

namespace callspan::runtime {
namespace {

constexpr int kCalls = 100;
constexpr int kRounds = 7;
constexpr uint32_t kCountedGate = kGateValid | 1 << kGateIdShift;
constexpr uint32_t kTimedGate = abi::kGateHooked | kGateValid | 2 << kGateIdShift | 1;
constexpr uint32_t kLineGate = abi::kGateHooked | kGateValid | 3 << kGateIdShift | 2;

struct Bench {
  Node root = EmptyNode();
  Node counted = EmptyNode();
  Node timed = EmptyNode();
  Node line = EmptyNode();
  abi::Hooks hooks = {};
  alignas(8) char events[kCalls * 8 + 64] = {};
};
constinit Bench bench;

Token CallHook(void (*const& hook)(), uintptr_t argument) {
#ifdef __x86_64__
  register uintptr_t value asm("r11") = argument;
  register uintptr_t frame asm("r10") = 0;
  // Past the red zone, which the compiler may be using.
  asm volatile("mov %2, %%rax; sub $128, %%rsp; call *%%rax; add $128, %%rsp"
               : "+r"(value), "+r"(frame)
               : "m"(hook)
               : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "memory", "cc");
#else
  register uintptr_t value asm("x9") = argument;
  register uintptr_t frame asm("x10") = 0;
  asm volatile("blr %2"
               : "+r"(value), "+r"(frame)
               : "r"(hook)
               : "x11", "x12", "x13", "x14", "x15", "x16", "x17", "x30", "memory", "cc");
#endif
  return value;
}

[[gnu::noinline]] void PlainCall() {
  SignalFence();
  asm volatile("");
}
[[gnu::noinline]] void LineProbe() { CallHook(bench.hooks.line, kLineGate); }

// What the pass emits inline, each step waiting for the one before. A program pays that latency,
// which a loop of separate calls would hide.
[[gnu::noinline]] void CountedCall() {
  Node* child = CachedChild(local.cursor, kCountedGate);
  if (child == nullptr) return;
  SetCursor(child);
  AddInOneStep(child->calls, 1);
}

// With the tests that the pass puts before the hooks, which lie off the function's main path.
[[gnu::noinline]] void TimedCall() {
  Token token = 0;
  if (__builtin_expect(LoadShared(bench.timed.gate) != 0, false)) {
    if (__builtin_expect((LoadShared(bench.timed.gate) & abi::kGateHooked) == 0, true)) {
      CountedCall();
    } else if (LoadShared(bench.timed.gate) != 0) {
      token = CallHook(bench.hooks.enter, kTimedGate);
    }
  }
  asm volatile("" : "+r"(token));
  if (__builtin_expect(token != 0, false)) CallHook(bench.hooks.exit, token);
  asm volatile("");
}

void Plant(Node& node, uint32_t gate, uint16_t flags) {
  node.gate = gate;
  node.flags = flags;
  node.event_code = 1;
  node.parent = reinterpret_cast<uint64_t>(&bench.root);
  CacheChild(&bench.root, &node);
}

struct Round {
  uint64_t ticks;
  uint64_t callee_ticks;
  uint64_t pace_factor;
};

// The median round: the first is cold, and any may be interrupted.
Round Measure(void (*call)()) {
  Round sorted[kRounds] = {};
  for (int round = 0; round < kRounds; ++round) {
    memset(bench.events, 0, sizeof(bench.events));
    bench.timed.self_ticks = 0;
    local = {.cursor = &bench.root,
             .epoch = live.epoch,
             .last_ticks = ReadTicks(),
             .poll_ticks = UINT64_MAX,
             .events = bench.events};
    const uint64_t start = ReadTicks();
    for (int i = 0; i < kCalls; ++i) call();
    const uint64_t ticks = ReadTicks() - start;
    const uint64_t pace_factor = FactorToFirstPace();
    int place = round;
    for (; place > 0 && sorted[place - 1].ticks > ticks; --place) sorted[place] = sorted[place - 1];
    sorted[place] = {ticks, bench.timed.self_ticks, pace_factor};
  }
  return sorted[kRounds / 2];
}

uint32_t PsPerCall(uint64_t ticks) {
  return static_cast<uint32_t>(TicksToNs(ticks * 1000) / kCalls);
}

// What an event costs beside its hook when each one takes a slow path.
uint32_t SlowEventPs() {
  uint64_t best = UINT64_MAX;
  for (int round = 0; round < kRounds; ++round) {
    const uint64_t start = MonotonicNs();
    const SignalBlock block;
    ReadClockNs(CLOCK_THREAD_CPUTIME_ID);
    best = Min(best, MonotonicNs() - start);
  }
  return static_cast<uint32_t>(best * 1000);
}

format::ProbeCost MeasureCalls(void (*counted_call)(), void (*timed_call)()) {
  const uint64_t plain = Measure(PlainCall).ticks;
  format::ProbeCost cost{};
  cost.counted_ps = PsPerCall(Excess(Measure(counted_call).ticks, plain));
  if (!state.timed) return cost;
  const Round timed = Measure(timed_call);
  // The plain call is not subtracted: here it overlaps the clock, which a program's work does not.
  const uint32_t whole = PsPerCall(ScaleQ32(timed.ticks, timed.pace_factor));
  cost.timed_inside_ps = Min(PsPerCall(ScaleQ32(timed.callee_ticks, timed.pace_factor)), whole);
  cost.timed_outside_ps = whole - cost.timed_inside_ps;
  if (state.options.mode == format::Mode::kLines) {
    const Round line = Measure(LineProbe);
    cost.line_ps = PsPerCall(ScaleQ32(line.ticks, line.pace_factor));
  }
  if (state.options.cpu_time == format::CpuTime::kExact) {
    const uint32_t slow = SlowEventPs();
    cost.timed_inside_ps += slow;
    cost.timed_outside_ps += slow;
    if (cost.line_ps != 0) cost.line_ps += slow;
  }
  return cost;
}

}  // namespace

format::ProbeCost MeasurePassCost() {
  Plant(bench.counted, kCountedGate, format::kNodeCounted);
  CacheChild(&bench.counted, &bench.counted);
  Plant(bench.timed, kTimedGate, 0);
  Plant(bench.line, kLineGate, format::kNodeLine);
  bench.hooks = RecordingHooks();
  const ThreadVariables own = local;
  const uint32_t limit = live.timeline_limit;
  live.gap_ticks = UINT64_MAX;
  live.timeline_limit = kCalls * 8 + 16;
  live.epoch = ++state.last_epoch;

  format::ProbeCost cost = MeasureCalls(CountedCall, TimedCall);
  // The loop runs in the shadow of the steps, so there is nothing to subtract.
  cost.counted_ps = PsPerCall(Measure(CountedCall).ticks);
  SetHookCost(
      MeasureCalls([] { RunFunctionHooks(kCountedGate); }, [] { RunFunctionHooks(kTimedGate); }));

  live.gap_ticks = live.epoch = 0;
  live.timeline_limit = limit;
  local = own;
  return cost;
}

}  // namespace callspan::runtime
