// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/slow_path.h"

#include "runtime/core/budget_keeping.h"
#include "runtime/core/position.h"
#include "runtime/core/recording.h"
#include "runtime/core/sessions.h"
#include "runtime/core/task_parts.h"
#include "runtime/core/thread_tallies.h"
#include "runtime/core/time_keeping.h"
#include "runtime/os/syscalls.h"
#include "runtime/os/vector_keeper.h"

namespace callspan::runtime {
namespace {

using format::UnwindReason;

// A thread that takes longer to get ready has been preempted.
constexpr uint64_t kLongestReadyingNs = 200 * kNsPerUs;

// Closes the thread's calls as of the pause, but leaves the cursor where the program is.
void Park(Thread& thread) {
  Node* place = PoolOf(local.cursor);
  if (!thread.timeline.WasDropped()) {
    // The thread may have slept through several pauses.
    const uint64_t paused = recording().pauses.total_ticks - thread.paused_ticks;
    const uint64_t end =
        IsRecording() ? recording().pauses.started_ticks : recording().pauses.stopped_ticks;
    CloseCallsUnder(thread, place, UnwindReason::kStopped);
    ChargeTime(thread, Max(Excess(end, paused), local.last_ticks));
  }
  CloseCallsUnder(thread, thread.tree.root, UnwindReason::kStopped);
  ClearTallyWords();
  local.cursor = place;
  local.epoch = UINT32_MAX;
  local.admitted_gates = kAllGates;
  thread.parked = true;
  // However soon the recording restarts, the next event must see a gap.
  thread.parked_ticks = local.last_ticks;
  local.last_ticks = 0;
}

// A part of a task goes on only if that task is still open.
void ResumePlace(Thread& thread, Node* place) {
  Task* task = local.task != 0 ? AcquireTask(recording().timelines, local.task) : nullptr;
  if (task != nullptr) ClaimPart(thread, *task);
  if (task != nullptr || local.task == 0) MoveCursor(thread, place, UnwindReason::kAbandoned);
  if (!thread.in_session) {
    DropClaim(thread);
  } else if (task != nullptr && (thread.work.frame & kFrameLoose) != 0) {
    SessionOf(local.cursor)->frame = thread.work.frame;
  }
}

// A thread works for a task only while that lasts.
void LeaveEndedTask(Thread& thread) {
  const Task* task = thread.work.part.task;
  thread.work.was_evicted = task != nullptr && task->HasEnded();
  if (!thread.work.was_evicted) return;
  ChargeTime(thread, Max(task->end_ticks, local.last_ticks));
  MarkCut(thread, SessionOf(local.cursor));
  CloseCallsUnder(thread, thread.tree.root, UnwindReason::kSuspended);
}

// Whether a signal handler has interrupted a switch of tasks. One that has lasted a second was left
// by siglongjmp.
bool InterruptsSwitch(Thread& thread) {
  if (!IsSwitchingTasks(thread)) return false;
  if (TicksToNs(Excess(ReadTicks(), local.last_ticks)) < kNsPerSecond) return true;
  thread.work.part = {};
  local.task = 0;
  BecomeIdle(thread);
  return false;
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
  if (!is_new) thread.waits = thread.waits_at_restart;
  if (is_new || dropped) {
    thread.timeline.FollowDrop();
    thread.ClearQuietTime();
    thread.timeline.Open();
  }
  thread.paused_ticks = recording().pauses.total_ticks;
  thread.parked = false;
  local.epoch = live.epoch;
  if (state.options.roots.is_set()) local.admitted_gates = GatesWhileIdle();
  ResumePlace(thread, place);
  if (is_new) PollThread(thread);
}

// For a thread that there is no room for. Its calls stay cheap, and the next restart tries again.
void GiveUpThread() {
  static constinit Node barrier = [] {
    Node node = EmptyNode();
    node.flags = kNodeBarrier;
    return node;
  }();
  local.cursor = &barrier;
  local.epoch = live.epoch;
  local.thread = nullptr;
  DiscardTallies();
}

Thread* BeginThread() {
  // A child of vfork must not claim the thread that it borrows.
  if (ProcessId() != state.pid) return nullptr;
  const MutexLock lock(live.mutex);
  if (!IsRecording() || local.epoch == live.epoch) return nullptr;
  const VectorKeeper keeper(live.vector_keepers);
  // Unlike a fork, a later visit does not go on with the same path, since its gates differ.
  if (IsOfEndedRecording()) local = {};
  ClearTallyWords();
  Thread* thread = recording().threads.Adopt();
  if (thread == nullptr) {
    recording().file.NoteAnomaly(format::Anomaly::kCallsLost);
    GiveUpThread();
    return nullptr;
  }
  thread->recording = live.recording;
  thread->timeline.Assign(recording().timelines, thread->tree.id, thread->tid);
  local.thread = thread;
  state.callbacks.thread_started();
  Unpark(*thread, true);
  return thread;
}

Thread* ReadyThread(bool may_begin) {
  if (!live.owns_state && !may_begin) return nullptr;
  if (CurrentThread() != nullptr && InterruptsSwitch(*local.thread)) return nullptr;
  TryPoll();
  Thread* thread = CurrentThread();
  if (thread == nullptr) {
    thread = may_begin || local.thread == nullptr || IsOfEndedRecording() ? BeginThread() : nullptr;
    if (thread == nullptr) return nullptr;
  } else if (local.epoch != LoadShared(live.epoch)) {
    const MutexLock lock(live.mutex);
    if (IsOfEndedRecording()) return nullptr;
    if (!thread->parked) Park(*thread);
    if (!IsRecording()) return nullptr;
    Unpark(*thread, false);
  }
  // A call that has lost its exit may have returned long ago, so it gets no more time.
  CloseCallsUnder(*thread, PoolOf(local.cursor), UnwindReason::kStopped);
  LeaveEndedTask(*thread);
  ChargeTime(*thread);
  const uint64_t now = ReadTicks();
  if (now >= local.poll_ticks) PollThread(*thread);
  local.poll_ticks = Min(local.poll_ticks, Max(LoadShared(recording().next_poll_ticks), now + 1));
  return thread;
}

}  // namespace

SlowPath::SlowPath(bool may_begin) {
  // Blocking signals has timed a system call. The estimate rises only by halves, so a thread that
  // was preempted here does not mislead it.
  const uint64_t known = LoadShared(state.syscall_ticks);
  Publish(state.syscall_ticks, Min(ReadTicks() - start_ticks_, known + known / 2 + 1));
  if (is_counted_) __atomic_add_fetch(&live.slow_paths, 1, __ATOMIC_SEQ_CST);
  thread_ = ReadyThread(may_begin);
  ready_ticks_ = ReadTicks();
}

SlowPath::~SlowPath() {
  if (thread_ != nullptr) Finish();
  if (!is_counted_) return;
  if (IsOfEndedRecording()) local.CallHooksAgain();
  __atomic_sub_fetch(&live.slow_paths, 1, __ATOMIC_RELEASE);
}

void SlowPath::Finish() {
  local.cursor = PastTallied(local.cursor);
  if (!thread_->is_full) FollowCursorWithTallies(*thread_);
  const uint64_t syscall_ticks = LoadShared(state.syscall_ticks);
  // Getting ready reads the CPU clock, at which the kernel may preempt the thread.
  const uint64_t to_ready_ticks = Excess(ready_ticks_, start_ticks_);
  const uint64_t work_ticks = BusyTicksSince(*thread_, ready_ticks_) + syscall_ticks;
  const uint64_t ticks =
      work_ticks +
      (TicksToNs(to_ready_ticks) < kLongestReadyingNs ? to_ready_ticks : 4 * syscall_ticks);
  format::OverheadRecord& overhead = *thread_->overhead;
  overhead.bookkeeping_ps += TicksToNs(ticks) * 1000 + local.bookkeeping_ps;
  overhead.skipped_ps += local.skipped_ps;
  local.bookkeeping_ps = local.skipped_ps = 0;
  // Getting ready is not the function's doing, but blocking and unblocking signals is.
  if (blamed_gate_ != 0) {
    ChargeSlowCall(blamed_gate_, TicksToNs(work_ticks + syscall_ticks));
  }
}

void TryPoll() {
  // Periodic work is left for later rather than make a call wait for a holder that was preempted.
  if (!PollIsDue(ReadTicks()) || (IsRecording() && live.mutex.IsHeldByAnother())) return;
  const OwnWork work;
  state.callbacks.poll();
}

bool IsSurelyPaused() {
  if (!live.owns_state || IsRecording()) return false;
  if (state.phase != Phase::kPaused) return true;
  const uint64_t due_ticks = LoadShared(recording().next_poll_ticks);
  return (due_ticks == UINT64_MAX || ReadTicks() < due_ticks) && !ControlIsPending();
}

void MoveParkedCursor(Node* node) {
  const Thread* thread = CurrentThread();
  const bool inherited = !live.owns_state || (thread == nullptr && local.thread != nullptr);
  local.cursor =
      inherited || (thread != nullptr && Owns(thread->tree, node)) ? PastTallied(node) : &no_node;
}

void RequireSamples(Thread& thread) {
  // A child of vfork cannot start a timer for the thread that it borrows.
  if (thread.is_sampled || ProcessId() != state.pid) return;
  thread.is_sampled = true;
  state.callbacks.counting_began();
}

}  // namespace callspan::runtime
