// SPDX-License-Identifier: Apache-2.0
#include "runtime/lifecycle/control.h"

#include <string.h>

#include "runtime/allocations/allocation_book.h"
#include "runtime/core/budget_keeping.h"
#include "runtime/core/recording.h"
#include "runtime/core/resource_use.h"
#include "runtime/core/thread_tallies.h"
#include "runtime/core/time_keeping.h"
#include "runtime/functions/function_table.h"
#include "runtime/lifecycle/attached_modules.h"
#include "runtime/locks/thread_locks.h"
#include "runtime/overhead/budget.h"
#include "runtime/overhead/pace.h"
#include "runtime/overhead/probe_cost.h"
#include "runtime/process/event_clock.h"
#include "runtime/sampler/sampler.h"
#include "runtime/timeline/kept_sessions.h"

namespace callspan::runtime {
namespace {

using format::Activity;

constexpr uint64_t kNever = UINT64_MAX;
constexpr uint64_t kPeriodNs = 10 * kNsPerMs;

// Deadlines, on CLOCK_MONOTONIC. A forked child keeps them.
uint64_t start_ns = kNever;
uint64_t stop_ns = kNever;

uint64_t After(uint64_t delay_ns) { return MonotonicNs() + Min<uint64_t>(delay_ns, INT64_MAX); }

void ScheduleNextPoll() CALLSPAN_LOCKED {
  uint64_t due_ns = IsRecording() ? Min(stop_ns, recording().period.next_upkeep_ns) : start_ns;
  // A visit that is paused must still notice its end.
  if (state.visit != nullptr) due_ns = Min(due_ns, After(kPeriodNs));
  Publish(recording().next_poll_ticks,
          due_ns == kNever ? kNever : ReadTicks() + NsToTicks(Excess(due_ns, MonotonicNs())));
}

void MarkTimes() CALLSPAN_LOCKED {
  MarkClocks(recording().file.process());
  const uint64_t open_pause =
      IsRecording() ? 0 : Excess(ReadTicks(), recording().pauses.stopped_ticks);
  recording().file.process().paused_ticks =
      recording().pauses.total_ticks + open_pause - recording().period.earlier_paused_ticks;
}

// Reading the CPU clock takes a few system calls, so after gaps this long it costs at most a few
// percent. A budget cannot afford that, unless the thread has blocked. Where system calls are slow,
// as under strace, a shorter gap would follow every slow path, and each event would cause the next
// to take one.
void UpdateGap() CALLSPAN_LOCKED {
  constexpr uint64_t kGapNs = 20 * kNsPerUs;
  constexpr uint64_t kGapUnderBudgetNs = 100 * kNsPerUs;
  constexpr uint64_t kLongestGapNs = 5 * kNsPerMs;
  constexpr uint64_t kSyscallsInGap = 32;
  const uint64_t least_ticks =
      Min(kSyscallsInGap * LoadShared(state.syscall_ticks), NsToTicks(kLongestGapNs));
  state.gap_ticks = Max(NsToTicks(HasBudget() ? kGapUnderBudgetNs : kGapNs), least_ticks);
  state.short_gap_ticks = state.options.cpu_time == format::CpuTime::kOff
                              ? state.gap_ticks
                              : Max(NsToTicks(kGapNs), least_ticks);
  if (!IsRecording() || state.options.cpu_time == format::CpuTime::kExact) return;
  Publish(live.gap_ticks, Min<uint64_t>(state.short_gap_ticks,
                                        state.has_timeline ? format::kMaxDelta : UINT64_MAX));
}

void SetActivity(Activity activity) CALLSPAN_LOCKED {
  const bool records = activity == Activity::kRecording;
  state.phase = records ? Phase::kRecording : Phase::kPaused;
  Publish(live.gap_ticks, 0U);
  Publish(live.epoch, records ? ++state.last_epoch : 0);
  UpdateGap();
  UpdateModules();
  MarkTimes();
  Publish(recording().file.process().control.actual, activity);
  SyncSampler();
}

void Start() CALLSPAN_LOCKED {
  recording().pauses.started_ticks = ReadTicks();
  recording().pauses.total_ticks +=
      Excess(recording().pauses.started_ticks, recording().pauses.stopped_ticks);
  MarkClocksAtRestart();
  SetActivity(Activity::kRecording);
}

// The process may notice only later that it should have stopped.
void Pause(uint64_t ago_ns) CALLSPAN_LOCKED {
  recording().pauses.stopped_ticks =
      Max(Excess(ReadTicks(), NsToTicks(ago_ns)), recording().pauses.started_ticks);
  ChargeOtherThreads(recording().pauses.stopped_ticks);
  SetActivity(Activity::kPaused);
}

void Obey() CALLSPAN_LOCKED {
  format::Control& control = recording().file.process().control;
  const Activity requested = LoadShared(control.requested);
  if (requested == control.actual) return;
  start_ns = kNever;
  if (requested == Activity::kRecording) {
    const uint64_t duration_ns = state.options.duration_ns;
    stop_ns = duration_ns == 0 ? kNever : After(duration_ns);
    Start();
  } else if (requested == Activity::kPaused) {
    const uint64_t when_ns = control.requested_monotonic_ns;
    stop_ns = kNever;
    Pause(when_ns == 0 ? 0 : Excess(MonotonicNs(), when_ns));
    UpdateProcessResources();
  } else {
    control.requested = control.actual;
  }
}

void Request(Activity activity, uint64_t when_ns) CALLSPAN_LOCKED {
  recording().file.process().control.requested_monotonic_ns = when_ns;
  Publish(recording().file.process().control.requested, activity);
  Obey();
}

void BeginFileTime() CALLSPAN_LOCKED {
  MarkRecordingStart(recording().file.process());
  recording().pauses.stopped_ticks = recording().pauses.started_ticks =
      recording().file.process().start.ticks;
  recording().period.earlier_paused_ticks = recording().pauses.total_ticks;
}

void ClearTotals() CALLSPAN_LOCKED {
  for (Thread* thread : recording().threads.all()) {
    thread->ClearQuietTime();
    ForEachNode(thread->tree, [](Node& node) {
      node.calls = node.self_ticks = node.wait_ns = node.preempted_ns = 0;
      node.frame = format::kFrameClosed;
    });
    ForEachTally(*thread, [](uint32_t, uint64_t& calls, bool) { calls = 0; });
    format::OverheadRecord& overhead = *thread->overhead;
    overhead.bookkeeping_ps = overhead.skipped_ps = overhead.sampling_ps = 0;
    thread->record->start_ticks = thread->record->end_ticks = ReadTicks();
  }
  for (const CalledFunction& function : recording().functions) {
    if (function.session_times == nullptr) continue;
    function.session_times->max_ns = 0;
    memset(function.session_times->buckets, 0, sizeof(function.session_times->buckets));
  }
  ClearLockTotals();
  memset(recording().file.process().anomalies, 0, sizeof(recording().file.process().anomalies));
}

}  // namespace

void ScheduleStart() {
  BeginFileTime();
  state.phase = Phase::kPaused;
  start_ns = state.options.start_delay_ns != 0 ? After(state.options.start_delay_ns) : kNever;
  stop_ns = kNever;
  ScheduleNextPoll();
}

void RequestActivity(Activity activity) {
  ServeDueWork();
  start_ns = kNever;
  Request(activity, 0);
  ScheduleNextPoll();
}

void StartUnlessDeferred() {
  if (!state.options.start_paused && state.options.start_delay_ns == 0)
    RequestActivity(Activity::kRecording);
}

void InheritActivity(bool was_recording) {
  BeginFileTime();
  if (was_recording) {
    recording().file.process().control.requested = Activity::kRecording;
    Start();
  }
  ScheduleNextPoll();
}

void ServeDueWork() {
  const uint64_t now_ns = MonotonicNs();
  Obey();
  // A stop that comes before a delayed start cancels it.
  if (recording().file.process().control.requested_monotonic_ns != 0) start_ns = kNever;
  if (now_ns >= start_ns) Request(Activity::kRecording, 0);
  if (now_ns >= stop_ns) Request(Activity::kPaused, stop_ns);
  if (IsRecording() && now_ns >= recording().period.next_upkeep_ns) {
    recording().period.next_upkeep_ns = now_ns + kPeriodNs;
    MarkTimes();
    SampleProcessResources();
    SamplePace();
    recording().probe_costs.Update();
    UpdateGap();
    ReconsiderDemotions();
    TendSampler();
  }
  ScheduleNextPoll();
}

void Checkpoint() {
  MarkTimes();
  UpdateProcessResources();
}

void DropRecording() {
  const bool was_recording = IsRecording();
  if (was_recording) Pause(0);
  recording().timelines.Drop();
  // Probes that were under way finish, and each thread's next event comes after a gap.
  for (const uint64_t start = ReadTicks(); ReadTicks() - start < 2 * state.gap_ticks;) {
  }
  ClearTotals();
  ClearAllocations();
  recording().period = recording().NewPeriod();
  SyncSampler();
  BeginFileTime();
  if (was_recording) Start();
  ScheduleNextPoll();
}

}  // namespace callspan::runtime
