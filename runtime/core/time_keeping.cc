// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/time_keeping.h"

#include "runtime/core/budget_keeping.h"
#include "runtime/core/long_gaps.h"
#include "runtime/core/recording.h"
#include "runtime/core/resource_use.h"
#include "runtime/os/proc_files.h"

namespace callspan::runtime {
namespace {

using format::CpuTime;

constexpr uint64_t kThreadPollNs = 10 * kNsPerMs;
// A shorter difference between the clocks is the time that it takes to read them.
constexpr uint64_t kShortestWaitNs = 1500;

// Leaves the baseline as it is in a child of vfork, which cannot read its parent's clock.
uint64_t TakeWaitNs(CpuBaseline& baseline, int tid) {
  const uint64_t cpu_ns = ReadClockNs(ThreadCpuClock(tid));
  if (cpu_ns == 0) return 0;
  const uint64_t wall_ns = MonotonicNs();
  const uint64_t wait_ns = Excess(wall_ns - baseline.wall_ns, cpu_ns - baseline.cpu_ns);
  baseline.wall_ns = wall_ns;
  baseline.cpu_ns = cpu_ns;
  return wait_ns < kShortestWaitNs ? 0 : wait_ns;
}

bool BlockedSinceLastAsked(Thread& thread) {
  const uint64_t before = thread.cpu.voluntary_switches;
  thread.cpu.voluntary_switches = OwnThreadResources().voluntary_switches;
  return thread.cpu.voluntary_switches != before;
}

void AddShared(uint64_t& total, uint64_t amount) {
  __atomic_fetch_add(&total, amount, __ATOMIC_RELAXED);
}

// Takes up to `amount` from what was charged ahead, and returns the rest of it.
uint64_t NotYetCharged(uint64_t amount, uint64_t& ahead) {
  if (LoadShared(ahead) == 0) return amount;
  return Excess(amount, __atomic_exchange_n(&ahead, 0, __ATOMIC_RELAXED));
}

}  // namespace

void ChargeTime(Thread& thread, uint64_t limit_ticks) {
  if (!state.timed) return;
  uint64_t ticks = Min(ReadTicks(), limit_ticks);
  if (static_cast<int64_t>(ticks - local.last_ticks) <= 0) {
    // An interrupted probe can leave the thread's time ahead by up to one gap.
    const uint64_t step = local.last_ticks - ticks;
    if (step <= 2 * state.gap_ticks) return;
    recording().file.NoteAnomaly(format::Anomaly::kClockStepped);
    thread.timeline.UndoClockStep(step);
    local.last_ticks = ticks;
    local.poll_ticks = 0;
    Publish(recording().next_poll_ticks, 0U);
    return;
  }
  uint64_t delta = ticks - local.last_ticks;
  uint64_t wait_ns = 0;
  uint64_t preempted_ns = 0;
  const CpuTime cpu_time = state.options.cpu_time;
  if (cpu_time == CpuTime::kExact || (cpu_time == CpuTime::kAuto && delta >= state.gap_ticks)) {
    wait_ns = TakeWaitNs(thread.cpu, thread.tid);
    // Reading the CPU clock makes the kernel notice a spent time slice. The wait that follows
    // belongs to the call that spent it.
    ticks = Max(ticks, Min(ReadTicks(), limit_ticks));
    delta = ticks - local.last_ticks;
    wait_ns = Min(wait_ns, TicksToNs(delta));
    CreditLongCall(local.cursor, TicksToNs(delta));
    if (wait_ns != 0 && !BlockedSinceLastAsked(thread)) preempted_ns = wait_ns;
  }
  thread.timeline.AppendAdvance(delta, wait_ns, preempted_ns);
  local.last_ticks = ticks;
  Node* node = FileNodeOf(local.cursor);
  if (thread.long_gaps != nullptr && delta >= state.gap_ticks)
    thread.long_gaps->Add(node, ticks - delta, ticks, state.gap_ticks);
  if (format::QuietTimeRecord* ahead = LoadShared(thread.quiet_time)) {
    delta = NotYetCharged(delta, ahead->ticks);
    wait_ns = NotYetCharged(wait_ns, ahead->wait_ns);
  }
  node->self_ticks += delta;
  node->wait_ns += wait_ns;
  node->preempted_ns += Min(preempted_ns, wait_ns);
}

uint64_t BusyTicksSince(const Thread& thread, uint64_t start_ticks) {
  constexpr uint64_t kShortestSuspectNs = 30 * kNsPerUs;
  const uint64_t ticks = Excess(ReadTicks(), start_ticks);
  if (TicksToNs(ticks) < kShortestSuspectNs) return ticks;
  CpuBaseline baseline = thread.cpu;
  return Excess(ticks, NsToTicks(TakeWaitNs(baseline, thread.tid)));
}

void PollThread(Thread& thread) {
  recording().file.SayAnomalies();
  UpdateThreadRecord(thread);
  // Waits too short to be seen as gaps must not pile up, to be charged to some later call.
  if (state.timed && state.options.cpu_time != CpuTime::kOff &&
      MonotonicNs() - thread.cpu.wall_ns > kThreadPollNs / 2) {
    const uint64_t wait_ns = TakeWaitNs(thread.cpu, thread.tid);
    // But a wait since the last event belongs to the gap that has just begun.
    const uint64_t gap_ticks = Excess(ReadTicks(), local.last_ticks);
    if (gap_ticks >= state.gap_ticks) thread.cpu.wall_ns -= Min(wait_ns, TicksToNs(gap_ticks));
  }
  local.poll_ticks = ReadTicks() + NsToTicks(kThreadPollNs);
}

void MarkClocksAtRestart() {
  if (!state.timed || state.options.cpu_time == CpuTime::kOff) return;
  for (Thread* thread : recording().threads.all()) {
    if (thread->tid != 0) TakeWaitNs(thread->cpu_at_restart, thread->tid);
  }
}

void ChargeOtherThreads(uint64_t until_ticks) {
  if (!state.timed || !IsRecording()) return;
  // A thread that had an event more recently is likely to be in a probe now.
  const uint64_t quiet_ticks = NsToTicks(kNsPerMs);
  for (Thread* thread : recording().threads.all()) {
    const ThreadVariables* other = thread->variables;
    if (other == nullptr || other == &local || ThreadIsGone(state.pid, thread->tid)) continue;
    const uint64_t delta = Excess(until_ticks, LoadShared(other->last_ticks));
    if (LoadShared(other->epoch) != live.epoch || delta < quiet_ticks) continue;
    Node* node = FileNodeOf(PoolOf(LoadShared(other->cursor)));
    if (thread->quiet_time == nullptr) {
      format::QuietTimeRecord record{};
      record.tree = thread->tree.id;
      Publish(thread->quiet_time, recording().records.Append(record));
      if (thread->quiet_time == nullptr) continue;
    }
    format::QuietTimeRecord& ahead = *thread->quiet_time;
    const uint64_t ticks = Excess(delta, LoadShared(ahead.ticks));
    AddShared(ahead.ticks, ticks);
    AddShared(node->self_ticks, ticks);
    if (state.options.cpu_time == CpuTime::kOff) continue;
    CpuBaseline baseline = thread->cpu;
    const uint64_t wait_ns =
        Excess(Min(TakeWaitNs(baseline, thread->tid), TicksToNs(delta)), LoadShared(ahead.wait_ns));
    AddShared(ahead.wait_ns, wait_ns);
    AddShared(node->wait_ns, wait_ns);
  }
}

}  // namespace callspan::runtime
