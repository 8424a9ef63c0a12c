// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/task_switch.h"

#include "runtime/core/position.h"
#include "runtime/core/recording.h"
#include "runtime/core/sessions.h"
#include "runtime/core/slow_path.h"
#include "runtime/core/step.h"
#include "runtime/core/task_parts.h"
#include "runtime/core/time_keeping.h"

namespace callspan::runtime {
namespace {

// Repeats what OpenCall and ResumeCall do for a part, with one write to the timeline.
bool TryOpenPart(Thread& thread, Task& task, uint64_t frame) {
  Node* idle = local.cursor;
  if (!IsUpToDate() || idle != thread.tree.root || !thread.timeline.HasRoomForPart()) return false;
  Node* root = FindChild(thread.tree, idle, task.gate);
  const uint64_t now = ReadTicks();
  if (root == nullptr || (root->flags & kNodeWide) != 0 || live.gap_ticks == 0 ||
      (now - local.last_ticks >= live.gap_ticks && MayHaveWaited(now - local.last_ticks))) {
    return false;
  }
  const bool is_first = ClaimPart(thread, task);
  // A signal handler may have had events between the reading of the clock and the claim.
  const uint64_t delta = Excess(now, local.last_ticks);
  Charge(idle, delta);
  BeginSession(thread, is_first);
  const format::TaskPartEvent part = DescribePart(task, is_first);
  // A session that may be kept has a chunk of its own, which begins now.
  if (state.has_timeline)
    thread.timeline.AppendPartStart(KeepsSessions() ? 0 : delta, root->event_code, part);
  if (is_first) ++root->calls;
  thread.work.frame = root->frame = frame;
  SetCursor(root);
  FollowCursorAcross();
  return true;
}

// For a part with no call open in it.
bool TryClosePart(Thread& thread) {
  Node* root = local.cursor;
  if (root->depth != 1 || thread.work.part.task == nullptr || !IsUpToDate() || !TryTimeExit(root))
    return false;
  const uint64_t frame = root->frame;
  SetCursor(ParentOf(root));
  root->frame = format::kFrameClosed;
  FinishExitAcross(root, frame);
  return true;
}

void Interrupt(Thread& thread, TaskId by_task) {
  Stays& stays = *thread.work.stays;
  // So many are left only by parts that were never closed.
  if (stays.interruption_count == Stays::kMost) stays.interruption_count = stays.call_count = 0;
  const TaskId task = ShareSession(thread);
  if (task != 0 && CollectPath(thread.tree, local.cursor, nullptr)) {
    stays.interruptions[stays.interruption_count++] = {task, by_task, stays.call_count,
                                                       thread.work.part.ends_with_root, false};
    // Calls that do not fit are found on the stack again.
    for (size_t i = thread.tree.path.size(); i-- > 0 && stays.call_count < Stays::kMostCalls;) {
      stays.calls[stays.call_count++] = {thread.tree.path[i]->gate, thread.tree.path[i]->frame};
    }
  }
  CloseCallsUnder(thread, thread.tree.root, format::UnwindReason::kSuspended);
}

void OpenPartSlowly(Task& task, uint64_t frame) {
  const SlowPath slow(true);
  Thread* thread = slow.thread();
  if (thread != nullptr && thread->in_session && thread->work.stays != nullptr)
    Interrupt(*thread, task.id);
  Node* root = thread != nullptr && local.cursor == thread->tree.root
                   ? recording().forest.FindOrAddChild(thread->tree, local.cursor, task.gate)
                   : nullptr;
  if (root == nullptr) return ReleaseTask(recording().timelines, task);
  (ClaimPart(*thread, task) ? OpenCall : ResumeCall)(*thread, root, frame);
}

// Opens the calls of an interrupted part again, which are those up to `end`.
void ResumeCalls(const Interruption& interruption, uint32_t end) {
  const SlowPath slow(false);
  Thread* thread = slow.thread();
  if (thread == nullptr || local.cursor != thread->tree.root) return;
  Task* task = AcquireTask(recording().timelines, interruption.task);
  if (task == nullptr) return;
  ClaimPart(*thread, *task);
  thread->work.part.ends_with_root = interruption.ends_with_root;
  for (uint32_t i = interruption.first_call; i < end; ++i) {
    const InterruptedCall& call = thread->work.stays->calls[i];
    Node* child = recording().forest.FindOrAddChild(thread->tree, local.cursor, call.gate);
    if (child == nullptr) break;
    ResumeCall(*thread, child, call.frame);
  }
  if (!thread->in_session) DropClaim(*thread);
}

void ResumeInterrupted(Thread& thread, TaskId left) {
  Stays& stays = *thread.work.stays;
  for (uint32_t i = 0; i < stays.interruption_count; ++i)
    stays.interruptions[i].is_cancelled |= stays.interruptions[i].task == left;
  while (!thread.in_session && stays.interruption_count != 0 &&
         stays.interruptions[stays.interruption_count - 1].by_task == left) {
    const Interruption interruption = stays.interruptions[--stays.interruption_count];
    if (!interruption.is_cancelled) ResumeCalls(interruption, stays.call_count);
    stays.call_count = interruption.first_call;
    left = interruption.task;
  }
}

// Lets readers take a task of one part for an ordinary session, which costs them no memory.
bool TryMarkWhole(const Task& task) {
  if (task.is_explicit || task.is_shared || LoadShared(task.parts) != 1 || !IsUpToDate())
    return false;
  constexpr uint64_t kOne = format::kLastBit | 1;
  return !state.has_timeline || TryAppend(PackedEvent(format::EventKind::kTaskWhole, kOne, kOne));
}

void CloseCallsOf(TaskId id) {
  while (local.task == id && local.cursor->depth != 0) {
    if (!IsUpToDate() && SlowPath(false).thread() == nullptr) {
      MoveParkedCursor(ParentOf(SessionOf(local.cursor)));
      break;
    }
    Node* call = IsLine(local.cursor) ? ParentOf(local.cursor) : local.cursor;
    if (local.task == id) Exit(TokenOf(call));
  }
  if (local.task == id) local.task = 0;
}

}  // namespace

Thread* ReadyWorker() {
  if (!HasSessions()) return nullptr;
  if (!IsUpToDate() && (IsSurelyPaused() || SlowPath(true).thread() == nullptr)) return nullptr;
  Thread* thread = local.thread;
  if (thread == nullptr || IsSwitchingTasks(*thread)) return nullptr;
  if (thread->work.stays == nullptr)
    thread->work.stays = static_cast<Stays*>(MapPages(sizeof(Stays)));
  return thread->work.stays != nullptr ? thread : nullptr;
}

bool OpenPart(Thread& thread, TaskId id, uint64_t frame) {
  Task* task = AcquireTask(recording().timelines, id);
  if (task == nullptr) return false;
  if (!TryOpenPart(thread, *task, frame)) OpenPartSlowly(*task, frame);
  return true;
}

void ClosePart(TaskId id) {
  if (local.thread == nullptr || IsSwitchingTasks(*local.thread)) return;
  if (local.task == id && !TryClosePart(*local.thread)) CloseCallsOf(id);
  Thread* thread = CurrentThread();
  if (thread != nullptr && thread->work.stays != nullptr &&
      thread->work.stays->interruption_count != 0)
    ResumeInterrupted(*thread, id);
}

TaskId CurrentTask(Thread& thread) {
  if (!thread.in_session) return 0;
  // A slow path closes the part of a task that has ended.
  const Task* task = thread.work.part.task;
  if (task != nullptr ? !task->HasEnded() : !state.has_timeline) return ShareSession(thread);
  const SlowPath slow(false);
  return slow.thread() != nullptr && thread.in_session ? ShareSession(thread) : 0;
}

bool FinishTask(TaskId id, uint64_t frame) {
  Thread* thread = ReadyWorker();
  // The end is an event of a part, so that it is kept or forgotten with the others.
  if (thread != nullptr && local.task != id && !OpenPart(*thread, id, frame)) return false;
  Task* task = thread != nullptr && local.task == id ? thread->work.part.task : nullptr;
  if (task == nullptr) {
    ClosePart(id);
    return live.recording == nullptr || DiscardTask(recording().timelines, id);
  }
  const bool was_open = !task->HasEnded();
  Part& part = thread->work.part;
  if (part.fiber != 0) fiber_tasks.Take(part.fiber);
  part.ends_with_root = was_open;
  part.is_whole = was_open && TryMarkWhole(*task);
  ClosePart(id);
  return was_open;
}

}  // namespace callspan::runtime
