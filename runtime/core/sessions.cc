// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/sessions.h"

#include "runtime/core/recording.h"
#include "runtime/functions/function_table.h"

namespace callspan::runtime {
namespace {

using format::SessionTimesRecord;

// Of the thread's own recording: a hook that was preempted may go on in a later one.
SessionTimesRecord* KnownSessionTimes(uint32_t function) {
  return LoadShared(local.thread->recording->functions[function].session_times);
}

SessionTimesRecord* SessionTimesOf(uint32_t function) {
  if (SessionTimesRecord* known = KnownSessionTimes(function)) return known;
  const Exclusive exclusive;
  SessionTimesRecord*& record = recording().functions[function].session_times;
  if (record == nullptr) {
    // Only the start of the record is built here: the whole is too large for the program's stack.
    const struct {
      format::RecordHeader header;
      uint32_t function;
    } start = {{}, function};
    Publish(record,
            static_cast<SessionTimesRecord*>(recording().records.AppendBytes(
                SessionTimesRecord::kKind, &start, sizeof(start), sizeof(SessionTimesRecord), {})));
  }
  return record;
}

}  // namespace

void CountSession(uint32_t function, uint64_t wall_ns) {
  SessionTimesRecord* record = SessionTimesOf(function);
  if (record == nullptr) return;
  RaiseShared(record->max_ns, wall_ns);
  __atomic_fetch_add(&record->buckets[format::BucketOf(wall_ns)], 1, __ATOMIC_RELAXED);
}

bool IsSessionSimple(const Node* root) {
  if (local.thread->work.part.task != nullptr) return !IsSwitchingTasks(*local.thread);
  return !KeepsSessions() && (root->gate & kGateOnFiber) == 0 &&
         KnownSessionTimes(root->function) != nullptr;
}

void BeginSession(Thread& thread, bool whole) {
  if (KeepsSessions()) thread.timeline.BeginSession();
  if (whole) thread.cut_frames = {};
  thread.in_session = true;
  local.admitted_gates = kAllGates;
  thread.session_is_whole = whole;
  thread.session_start_ticks = thread.timeline.Now();
}

void EndSession(Thread& thread, const Node& root) {
  const uint64_t wall_ns = TicksToNs(Excess(thread.timeline.Now(), thread.session_start_ticks));
  if (thread.session_is_whole) CountSession(root.function, wall_ns);
  if (KeepsSessions()) thread.timeline.EndSession(wall_ns);
  BecomeIdle(thread);
}

void BecomeIdle(Thread& thread) {
  thread.in_session = false;
  local.admitted_gates = GatesWhileIdle();
}

}  // namespace callspan::runtime
