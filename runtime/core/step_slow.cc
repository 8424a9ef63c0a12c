// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/step_slow.h"

#include "runtime/core/position.h"
#include "runtime/core/recording.h"
#include "runtime/core/time_keeping.h"
#include "runtime/os/syscalls.h"
#include "runtime/os/vector_keeper.h"

namespace callspan::runtime {
namespace {

using format::UnwindReason;

// Closes the thread's calls as of the pause, but leaves the cursor where the program is.
void Park(Thread& thread) {
  Node* place = local.cursor;
  if (!thread.timeline.WasDropped()) {
    // It may have slept through several pauses.
    const uint64_t paused = recording().pauses.total_ticks - thread.paused_ticks;
    const uint64_t end =
        IsRecording() ? recording().pauses.started_ticks : recording().pauses.stopped_ticks;
    ChargeTime(thread, Max(Excess(end, paused), local.last_ticks));
  }
  CloseCallsUnder(thread, thread.tree.root, UnwindReason::kStopped);
  local.cursor = place;
  local.epoch = UINT32_MAX;
  local.admitted_gates = kAllGates;
  thread.parked = true;
  // However soon the recording restarts, the next event must see a gap.
  thread.parked_ticks = local.last_ticks;
  local.last_ticks = 0;
}

void Unpark(Thread& thread, bool is_new) {
  Node* place = local.cursor;
  local.cursor = thread.tree.root;
  const bool dropped = thread.timeline.WasDropped();
  // Calls that stayed open have been running since the restart.
  const uint64_t now = ReadTicks();
  local.last_ticks = thread.parked_ticks;
  const uint64_t start =
      is_new ? now : Min(Max(recording().pauses.started_ticks, local.last_ticks), now);
  if (!is_new && !dropped) thread.timeline.AppendAdvance(Excess(start, local.last_ticks), 0, 0);
  local.last_ticks = start;
  if (!is_new) {
    thread.cpu.wall_ns = thread.cpu_at_restart.wall_ns;
    thread.cpu.cpu_ns = thread.cpu_at_restart.cpu_ns;
  }
  if (is_new || dropped) {
    thread.timeline.FollowDrop();
    thread.ClearQuietTime();
    thread.timeline.Open();
  }
  thread.paused_ticks = recording().pauses.total_ticks;
  thread.parked = false;
  local.epoch = live.epoch;
  // Counted roots are entered inline, with no word to the runtime.
  if (state.timed && state.options.roots.is_set()) local.admitted_gates = kGatesOutsideSessions;
  MoveCursor(thread, place, UnwindReason::kAbandoned);
  if (is_new) PollThread(thread);
}

Thread* BeginThread() {
  // A child of vfork must not claim the thread that it borrows.
  if (ProcessId() != state.pid) return nullptr;
  const MutexLock lock(live.mutex);
  if (!IsRecording()) return nullptr;
  const VectorKeeper keeper;
  Thread* thread = recording().threads.Adopt();
  if (thread == nullptr) {
    recording().file.NoteAnomaly(format::Anomaly::kCallsLost);
    return nullptr;
  }
  thread->recording = live.recording;
  thread->timeline.Assign(recording().timelines, thread->tree.id, thread->tid);
  local.thread = thread;
  state.callbacks.thread_started();
  Unpark(*thread, true);
  return thread;
}

// A call that ended with the span above it must not bring that span back. Returns whether `node` is
// one, having moved the cursor to where the span was begun.
bool SettleIfCutOff(Thread& thread, Node* node, UnwindReason reason) {
  const Node* span = thread.cut_span;
  if (span == nullptr || node->depth <= span->depth) return false;
  while (node->depth > span->depth) node = ParentOf(node);
  if (node->gate != span->gate) return false;
  MoveCursor(thread, ParentOf(node), reason);
  return true;
}

// Follows the program while nothing is recorded, without writing to any node.
void MoveParkedCursor(Node* node) {
  const Thread* thread = CurrentThread();
  const bool inherited = !live.owns_state || (thread == nullptr && local.thread != nullptr);
  local.cursor = inherited || (thread != nullptr && Owns(thread->tree, node)) ? node : &no_node;
}

}  // namespace

Thread* ReadyThread(bool may_begin) {
  if (!live.owns_state && !may_begin) return nullptr;
  // Periodic work is left for later rather than make a call wait for a holder that was preempted.
  if (PollIsDue(ReadTicks()) && !(IsRecording() && live.mutex.IsHeldByAnother())) {
    state.callbacks.poll();
  }
  Thread* thread = CurrentThread();
  if (thread == nullptr) {
    thread = may_begin || local.thread == nullptr ? BeginThread() : nullptr;
    if (thread == nullptr) return nullptr;
  } else if (local.epoch != LoadShared(live.epoch)) {
    const MutexLock lock(live.mutex);
    if (!thread->parked) Park(*thread);
    if (!IsRecording()) return nullptr;
    Unpark(*thread, false);
  }
  ChargeTime(*thread);
  const uint64_t now = ReadTicks();
  if (now >= local.poll_ticks) PollThread(*thread);
  local.poll_ticks = Min(local.poll_ticks, Max(LoadShared(recording().next_poll_ticks), now + 1));
  return thread;
}

Token EnterOutOfDate(uint32_t gate, uintptr_t frame) {
  if (live.owns_state && !IsRecording()) {
    if (state.phase != Phase::kPaused) return 0;
    const bool start_is_due = recording().next_poll_ticks != UINT64_MAX &&
                              ReadTicks() >= LoadShared(recording().next_poll_ticks);
    if (!start_is_due && !ControlIsPending()) return 0;
  }
  return EnterSlow(gate, frame);
}

Token EnterSlow(uint32_t gate, uintptr_t frame) {
  const SignalBlock block;
  Thread* thread = ReadyThread(true);
  if (thread == nullptr) return 0;
  CloseAbandonedCalls(*thread, frame);
  Node* parent = local.cursor;
  if (!Admits(parent, gate)) return TokenOfSkipped(parent, gate);
  Node* child = recording().forest.FindOrAddChild(thread->tree, parent, gate);
  if (child == nullptr) {
    recording().file.NoteAnomaly(format::Anomaly::kCallsLost);
    return TokenOfSkipped(parent, gate);
  }
  OpenCall(*thread, child, frame);
  return TokenOf(child);
}

void EnterLineSlow(uint32_t gate) {
  if (live.owns_state && !IsRecording()) return;
  const SignalBlock block;
  Thread* thread = ReadyThread(true);
  if (thread == nullptr) return;
  if ((local.cursor->flags & format::kNodeLine) != 0) CloseCall(*thread);
  Node* call = local.cursor;
  if (!Admits(call, gate)) return;
  if (Node* line = recording().forest.FindOrAddChild(thread->tree, call, gate)) {
    OpenCall(*thread, line, call->frame);
  } else {
    recording().file.NoteAnomaly(format::Anomaly::kCallsLost);
  }
}

void ExitSlow(Token token, bool thrown) {
  const SignalBlock block;
  Node* node = NodeOf(token);
  Thread* thread = ReadyThread(false);
  if (thread == nullptr) return MoveParkedCursor(ParentOf(node));
  const UnwindReason reason = thrown ? UnwindReason::kThrown : UnwindReason::kAbandoned;
  if (local.cursor != node && SettleIfCutOff(*thread, node, reason)) {
    if (node->depth == thread->cut_span->depth + 1) thread->cut_span = nullptr;
    return;
  }
  if (local.cursor != node && !MoveCursor(*thread, node, reason)) return;
  if (thrown) {
    CloseCallsUnder(*thread, ParentOf(local.cursor), reason);
  } else {
    CloseCall(*thread);
  }
}

void ResumeSlow(Token token, UnwindReason reason) {
  const SignalBlock block;
  Node* node = NodeOf(token);
  Thread* thread = ReadyThread(false);
  if (thread == nullptr) return MoveParkedCursor(node);
  if (local.cursor != node) {
    if (!SettleIfCutOff(*thread, node, reason)) MoveCursor(*thread, node, reason);
  } else {
    thread->timeline.AppendEvent(format::EventKind::kUnwind,
                                 {node->timeline_depth, static_cast<uint64_t>(reason)});
  }
}

}  // namespace callspan::runtime
