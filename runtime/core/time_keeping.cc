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
// A gap without a context switch holds no wait, unless a hypervisor has taken the processor. Under
// a budget that is looked for only in gaps this long.
constexpr uint64_t kShortestStolenGapNs = 2 * kNsPerMs;

bool MeasuresWaits() { return state.timed && state.options.cpu_time != CpuTime::kOff; }

bool MustReadWaits(const Thread& thread, uint64_t gap_ticks) {
  if (state.options.cpu_time != CpuTime::kAuto) return state.options.cpu_time == CpuTime::kExact;
  return gap_ticks >= state.short_gap_ticks &&
         (!HasBudget() || TicksToNs(gap_ticks) >= kShortestStolenGapNs ||
          thread.waits.HasSwitched());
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
  if (MustReadWaits(thread, ticks - local.last_ticks)) {
    thread.waits.Read(thread.tid);
    // Reading the CPU clock makes the kernel notice a spent time slice. The wait that follows
    // belongs to the call that spent it.
    ticks = Max(ticks, Min(ReadTicks(), limit_ticks));
  }
  uint64_t delta = ticks - local.last_ticks;
  const Waits waits = MeasuresWaits() ? thread.waits.Take() : Waits{};
  uint64_t wait_ns = Min(waits.ns, TicksToNs(delta));
  const uint64_t preempted_ns = Min(waits.preempted_ns, wait_ns);
  if (delta >= state.gap_ticks) CreditLongCall(local.cursor, TicksToNs(delta));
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

bool MayHaveWaited(uint64_t gap_ticks) {
  return gap_ticks >= state.gap_ticks ||
         (gap_ticks >= state.short_gap_ticks && local.thread != nullptr &&
          local.thread->waits.HasBlockedAgain());
}

uint64_t BusyTicksSince(Thread& thread, uint64_t start_ticks) {
  const uint64_t ticks = Excess(ReadTicks(), start_ticks);
  if (ticks < state.short_gap_ticks) return ticks;
  return Excess(ticks, NsToTicks(thread.waits.ReadAfterOwnWork(thread.tid)));
}

OwnWork::OwnWork()
    : thread_(MeasuresWaits() && local.epoch == LoadShared(live.epoch) ? CurrentThread()
                                                                       : nullptr) {
  if (thread_ != nullptr) thread_->waits.Read(thread_->tid);
  start_ticks_ = ReadTicks();
}

OwnWork::~OwnWork() {
  if (thread_ != nullptr) BusyTicksSince(*thread_, start_ticks_);
}

void PollThread(Thread& thread) {
  recording().file.SayAnomalies();
  UpdateThreadRecord(thread);
  if (MeasuresWaits()) thread.waits.Read(thread.tid);
  local.poll_ticks = ReadTicks() + NsToTicks(kThreadPollNs);
}

void MarkClocksAtRestart() {
  if (!MeasuresWaits()) return;
  for (Thread* thread : recording().threads.all()) {
    if (thread->tid != 0) thread->waits_at_restart = thread->waits.Restarted(thread->tid);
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
    if (!MeasuresWaits()) continue;
    const Waits waits = thread->waits.Peek(thread->tid);
    const uint64_t charged_ns = LoadShared(ahead.wait_ns);
    const uint64_t wait_ns = Excess(Min(waits.ns, TicksToNs(delta)), charged_ns);
    AddShared(node->preempted_ns, Min(Excess(waits.preempted_ns, charged_ns), wait_ns));
    ahead.preempted_us = Min(waits.preempted_ns / kNsPerUs, uint64_t{UINT32_MAX});
    AddShared(ahead.wait_ns, wait_ns);
    AddShared(node->wait_ns, wait_ns);
  }
}

}  // namespace callspan::runtime
