// SPDX-License-Identifier: Apache-2.0
#include "runtime/lifecycle/control.h"

#include <string.h>

#include "runtime/core/budget.h"
#include "runtime/core/calibration.h"
#include "runtime/core/function_table.h"
#include "runtime/core/kept_sessions.h"
#include "runtime/core/probe_cost.h"
#include "runtime/core/process_state.h"
#include "runtime/core/recording_file.h"
#include "runtime/core/resource_use.h"
#include "runtime/core/thread_state.h"
#include "runtime/core/time_keeping.h"
#include "runtime/lifecycle/modules.h"
#include "runtime/sampler/sampler.h"

namespace callspan::runtime {
namespace {

using format::Activity;

constexpr uint64_t kNever = UINT64_MAX;
constexpr uint64_t kPeriodNs = 10 * kNsPerMs;

// Deadlines, on CLOCK_MONOTONIC.
uint64_t start_ns = kNever;
uint64_t stop_ns = kNever;
uint64_t periodic_ns = 0;
uint64_t budget_ns = 0;

uint64_t paused_ticks_before_file = 0;

uint64_t After(uint64_t delay_ns) { return MonotonicNs() + Min<uint64_t>(delay_ns, INT64_MAX); }

void ScheduleNextPoll() {
  uint64_t due_ns = IsRecording() ? Min(stop_ns, periodic_ns) : start_ns;
  if (IsRecording() && state.options.budget_ppm != 0) due_ns = Min(due_ns, budget_ns);
  Publish(state.next_poll_ticks,
          due_ns == kNever ? kNever : ReadTicks() + NsToTicks(Excess(due_ns, MonotonicNs())));
}

void MarkTimes() {
  MarkClocks();
  const uint64_t open_pause = IsRecording() ? 0 : Excess(ReadTicks(), state.stopped_ticks);
  state.header->paused_ticks = state.paused_ticks + open_pause - paused_ticks_before_file;
}

void SetActivity(Activity activity) {
  const bool recording = activity == Activity::kRecording;
  const bool every_event = state.options.cpu_time == format::CpuTime::kExact;
  state.phase = recording ? Phase::kRecording : Phase::kPaused;
  Publish(live.gap_ticks, recording && !every_event ? state.gap_ticks : 0);
  Publish(live.epoch, recording ? ++state.last_epoch : 0);
  UpdateModules();
  MarkTimes();
  Publish(state.header->control.actual, activity);
  SyncSampler();
}

void Start() {
  state.started_ticks = ReadTicks();
  state.paused_ticks += Excess(state.started_ticks, state.stopped_ticks);
  MarkClocksAtRestart();
  SetActivity(Activity::kRecording);
}

// The process may notice only later that it should have stopped.
void Pause(uint64_t ago_ns) {
  state.stopped_ticks = Max(Excess(ReadTicks(), NsToTicks(ago_ns)), state.started_ticks);
  ChargeOtherThreads(state.stopped_ticks);
  SetActivity(Activity::kPaused);
}

void Obey() {
  format::Control& control = state.header->control;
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

void Request(Activity activity, uint64_t when_ns) {
  state.header->control.requested_monotonic_ns = when_ns;
  Publish(state.header->control.requested, activity);
  Obey();
}

void BeginFileTime() {
  MarkRecordingStart();
  state.stopped_ticks = state.started_ticks = state.header->start.ticks;
  paused_ticks_before_file = state.paused_ticks;
}

void ClearTotals() {
  for (Thread* thread : AllThreads()) {
    ForgetChargedAhead(*thread);
    ForEachNode(thread->tree, [](Node& node) {
      node.calls = node.self_ticks = node.wait_ns = node.preempted_ns = 0;
      node.frame = format::kFrameClosed;
    });
    thread->record->start_ticks = thread->record->end_ticks = ReadTicks();
  }
  for (const CalledFunction& function : CalledFunctions()) {
    if (function.session_times == nullptr) continue;
    function.session_times->max_ns = 0;
    memset(function.session_times->buckets, 0, sizeof(function.session_times->buckets));
  }
  memset(state.header->anomalies, 0, sizeof(state.header->anomalies));
}

}  // namespace

void ScheduleStart() {
  BeginFileTime();
  state.phase = Phase::kPaused;
  if (state.options.start_delay_ns != 0) start_ns = After(state.options.start_delay_ns);
  ScheduleNextPoll();
}

void RequestActivity(Activity activity) {
  ServeDueWork();
  start_ns = kNever;
  Request(activity, 0);
  ScheduleNextPoll();
}

void InheritActivity(bool was_recording) {
  BeginFileTime();
  periodic_ns = budget_ns = 0;
  if (was_recording) {
    state.header->control.requested = Activity::kRecording;
    Start();
  }
  ScheduleNextPoll();
}

void ServeDueWork() {
  const uint64_t now_ns = MonotonicNs();
  Obey();
  // A stop that comes before a delayed start cancels it.
  if (state.header->control.requested_monotonic_ns != 0) start_ns = kNever;
  if (now_ns >= start_ns) Request(Activity::kRecording, 0);
  if (now_ns >= stop_ns) Request(Activity::kPaused, stop_ns);
  if (IsRecording() && now_ns >= periodic_ns) {
    periodic_ns = now_ns + kPeriodNs;
    MarkTimes();
    SampleProcessResources();
    SamplePace();
  }
  if (IsRecording() && state.options.budget_ppm != 0 && now_ns >= budget_ns) {
    budget_ns = After(BalanceBudget());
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
  ++state.drops;
  // Probes that were under way finish, and each thread's next event comes after a gap.
  for (const uint64_t start = ReadTicks(); ReadTicks() - start < 2 * state.gap_ticks;) {
  }
  ClearTotals();
  FreeTimelineChunks();
  DropKeptSessions();
  DropResourceSeries();
  SyncSampler();
  ForgetCallRates();
  BeginFileTime();
  if (was_recording) Start();
  ScheduleNextPoll();
}

}  // namespace callspan::runtime
