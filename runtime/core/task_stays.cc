// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/task_stays.h"

#include "runtime/callers/stack_base.h"
#include "runtime/core/locate.h"
#include "runtime/core/position.h"
#include "runtime/core/recording.h"
#include "runtime/core/sessions.h"
#include "runtime/core/task_parts.h"
#include "runtime/core/task_switch.h"

namespace callspan::runtime {
namespace {

// By the coroutine's frame: its task, with kIsRoot if that ends when the coroutine does, or with
// kMayHandOver if it is a span that the coroutine has begun and tied to no scope.
constinit TaskBindings coroutine_tasks;
constexpr uint64_t kIsRoot = uint64_t{1} << 63;
constexpr uint64_t kMayHandOver = uint64_t{1} << 62;

void Bind(TaskBindings& bindings, uintptr_t address, uint64_t task) {
  if (!bindings.Set(address, task)) recording().file.NoteAnomaly(format::Anomaly::kTasksLost);
}

// Also while the recording is paused.
Stays* OwnStays() {
  const Thread* thread = local.thread;
  return thread != nullptr && !IsSwitchingTasks(*thread) ? thread->work.stays : nullptr;
}

Stay* InnermostCoroutine(Stays& stays) {
  Stay* stay = stays.count != 0 ? &stays.stays[stays.count - 1] : nullptr;
  return stay != nullptr && stay->coroutine != 0 ? stay : nullptr;
}

void Remove(Stays& stays, uint32_t index) {
  const Stay stay = stays.stays[index];
  for (--stays.count; index < stays.count; ++index) stays.stays[index] = stays.stays[index + 1];
  if (stay.owns_part) ClosePart(stay.task);
}

// The oldest stay makes room: it was never left, or is far out in a recursion.
void Push(Stays& stays, const Stay& stay) {
  if (stays.count == Stays::kMost) {
    if (stay.task == stays.stays[stays.count - 1].task && stay.coroutine != 0) return;
    stays.stays[0].owns_part = false;
    Remove(stays, 0);
  }
  stays.stays[stays.count++] = stay;
}

// A coroutine that has no part in the open session may be resumed inside it, as by a scheduler.
// What it begins is none of that session's.
bool RunsForSession(const Thread& thread) {
  const Stay* coroutine = InnermostCoroutine(*thread.work.stays);
  return thread.in_session && (coroutine == nullptr || !coroutine->began_in_session ||
                               (coroutine->task != 0 && coroutine->task == local.task));
}

void LeaveOtherFiber(Thread& thread, uintptr_t fiber) {
  const Part& part = thread.work.part;
  if (part.task == nullptr || part.fiber == 0 || part.fiber == fiber) return;
  ClosePart(local.task);
}

// Zero on the thread's own stack.
uintptr_t ArriveOnStack(Thread& thread, uint64_t frame) {
  const uintptr_t fiber = MayBeOnOwnStack(thread, frame) ? 0 : OwnStackBase();
  // A fiber's first run follows no probe.
  LeaveOtherFiber(thread, fiber);
  return fiber;
}

void TieToFiber(Thread& thread, uintptr_t fiber, uint64_t frame) {
  thread.work.part.fiber = fiber;
  thread.work.part.task->fiber_frame = frame;
  Bind(fiber_tasks, fiber, local.task);
}

// A call in the span that is further out than the function that began it shows that function gone.
bool HasSpanCallerReturned(const Thread& thread) {
  for (const Node* call = local.cursor; call->depth > 1; call = ParentOf(call)) {
    if (IsFrameKnown(call->frame) && FrameAddress(call->frame) > thread.work.span_caller)
      return true;
  }
  return false;
}

// An open span cannot enclose this one if it began no further out, or in a function that has
// returned. The thread has handed that request to other code, and turned to the next.
bool HasHandedOver(const Thread& thread, uint32_t gate, uint64_t frame) {
  const Part& part = thread.work.part;
  return part.task != nullptr && part.may_be_handed_over && IdOf(part.task->gate) == IdOf(gate) &&
         (frame >= thread.work.frame || HasSpanCallerReturned(thread));
}

int32_t DepthIn(const Stay& coroutine, uintptr_t stack_pointer) {
  return static_cast<int32_t>(FrameAddress(coroutine.stack_pointer) - stack_pointer);
}

// The same for a coroutine, such as a loop that accepts requests. Its place on the stack changes
// with each resumption.
bool CoroutineHasHandedOver(const Thread& thread, uint32_t gate, uintptr_t caller) {
  const Stay* coroutine = InnermostCoroutine(*thread.work.stays);
  const Task* task = thread.work.part.task;
  return coroutine != nullptr && task != nullptr && IdOf(task->gate) == IdOf(gate) &&
         coroutine_tasks.Find(coroutine->coroutine) == (task->id | kMayHandOver) &&
         DepthIn(*coroutine, caller) <= task->span_depth;
}

bool IsInRootRamp(const Thread& thread) {
  return thread.in_session && thread.work.part.task == nullptr && local.cursor->depth == 1 &&
         FunctionWithId(IdOf(local.cursor->gate)).Describe().coroutine_role ==
             CoroutineRole::kFirstPart;
}

// Returns the binding by which the open session ends with a coroutine, and not with its root.
uint64_t TakeOverSession(Thread& thread) {
  const TaskId id = CurrentTask(thread);
  thread.work.part.ends_with_root = false;
  return id != 0 ? id | kIsRoot : 0;
}

}  // namespace

bool EnterTask(TaskId id, uint64_t frame) {
  Thread* thread = ReadyWorker();
  if (thread == nullptr) return true;
  const uintptr_t fiber = ArriveOnStack(*thread, frame);
  const bool opens = local.task != id;
  if (opens && !OpenPart(*thread, id, frame)) return false;
  if (opens && fiber != 0 && local.task == id) {
    TieToFiber(*thread, fiber, frame);
  } else {
    Push(*thread->work.stays, {0, frame, id, opens, thread->in_session});
  }
  return true;
}

void LeaveTask(TaskId id) {
  Stays* stays = OwnStays();
  if (stays == nullptr) return;
  for (uint32_t i = stays->count; i-- > 0;) {
    const Stay& stay = stays->stays[i];
    if (stay.coroutine != 0 || stay.task != id) continue;
    if (stay.owns_part && local.task == id && local.cursor->depth > 1)
      MarkCut(*local.thread, SessionOf(local.cursor));
    return Remove(*stays, i);
  }
  // Without a stay, it was entered on a fiber, before a fork, or before a suspension.
  const Part& part = local.thread->work.part;
  if (local.task != id || part.ends_with_root) return;
  if (part.fiber != 0) fiber_tasks.Take(part.fiber);
  ClosePart(id);
}

bool EndTask(TaskId id, uint64_t frame) {
  Stays* stays = OwnStays();
  if (stays != nullptr && local.task == id) MarkCut(*local.thread, SessionOf(local.cursor));
  const bool was_open = FinishTask(id, frame);
  // The program need not leave a task that it ends.
  while (stays != nullptr && stays->count != 0 && InnermostCoroutine(*stays) == nullptr &&
         stays->stays[stays->count - 1].task == id) {
    --stays->count;
  }
  return was_open;
}

void LodgeInTask(TaskId id, uint64_t frame) {
  Thread* thread = ReadyWorker();
  if (thread != nullptr && OpenPart(*thread, id, frame) && local.task == id)
    thread->work.part.task->has_lodgers = true;
}

TaskId BeginRootSpan(uint32_t gate, uint64_t frame, uintptr_t caller, uintptr_t scope) {
  constexpr uintptr_t kLargestFrame = 1 << 20;
  Thread* thread = ReadyWorker();
  if (thread == nullptr) return 0;
  const uintptr_t fiber = ArriveOnStack(*thread, frame);
  if (HasHandedOver(*thread, gate, frame) || CoroutineHasHandedOver(*thread, gate, caller))
    ClosePart(local.task);
  if (RunsForSession(*thread)) return 0;
  Task* task = NewTask(recording().timelines, gate);
  if (task == nullptr) return 0;
  const TaskId id = task->id;
  task->has_lodgers = true;
  if (!OpenPart(*thread, id, frame) || local.task != id) {
    DiscardTask(recording().timelines, id);
    return 0;
  }
  if (Stay* coroutine = InnermostCoroutine(*thread->work.stays)) {
    coroutine->task = id;
    coroutine->owns_part = true;
    task->span_depth = DepthIn(*coroutine, caller);
    Bind(coroutine_tasks, coroutine->coroutine, scope == 0 ? id | kMayHandOver : id);
  } else {
    thread->work.part.may_be_handed_over = scope - caller >= kLargestFrame;
    thread->work.span_caller = caller;
    if (fiber != 0) TieToFiber(*thread, fiber, frame);
  }
  return id;
}

void CreateCoroutine(uintptr_t coroutine, uint32_t root_gate) {
  uint64_t binding = 0;
  if (Thread* thread = ReadyWorker()) {
    if (root_gate != 0 && IsInRootRamp(*thread)) {
      binding = TakeOverSession(*thread);
    } else if (RunsForSession(*thread)) {
      binding = CurrentTask(*thread);
    } else if (const Task* task =
                   root_gate != 0 ? NewTask(recording().timelines, root_gate) : nullptr) {
      binding = task->id | kIsRoot;
    }
  }
  if (binding != 0) {
    Bind(coroutine_tasks, coroutine, binding);
  } else {
    // A coroutine that had this address may have been freed without being destroyed.
    coroutine_tasks.Take(coroutine);
  }
}

void ResumeCoroutine(uintptr_t coroutine, uint64_t frame, bool may_be_inlined) {
  // Frames further apart may be on different stacks.
  constexpr uint64_t kSameStackBytes = 64 << 10;
  Thread* thread = ReadyWorker();
  if (thread == nullptr) return;
  Stays& stays = *thread->work.stays;
  // A coroutine that let an exception out has not reported its suspension.
  while (const Stay* last = InnermostCoroutine(stays)) {
    if (frame - last->stack_pointer - (may_be_inlined ? 1 : 0) >= kSameStackBytes) break;
    Remove(stays, stays.count - 1);
  }
  TaskId id = coroutine_tasks.Find(coroutine) & ~(kIsRoot | kMayHandOver);
  const bool opens = id != 0 && id != local.task;
  if (opens && !OpenPart(*thread, id, frame)) id = 0;
  Push(stays, {coroutine, frame, id, opens && id != 0, thread->in_session});
}

void SuspendCoroutine(uintptr_t coroutine) {
  Stays* stays = OwnStays();
  for (uint32_t i = stays != nullptr ? stays->count : 0; i-- > 0;) {
    if (stays->stays[i].coroutine != coroutine) continue;
    while (stays->count > i + 1) {
      // A task that the coroutine has entered by the API goes with it.
      const Stay& inner = stays->stays[stays->count - 1];
      if (inner.coroutine == 0 && inner.owns_part && stays->stays[i].task == 0)
        Bind(coroutine_tasks, coroutine, inner.task);
      Remove(*stays, stays->count - 1);
    }
    return Remove(*stays, i);
  }
}

void FinishCoroutine(uintptr_t coroutine, uint64_t frame) {
  const uint64_t binding = coroutine_tasks.Take(coroutine);
  if ((binding & kIsRoot) == 0) return;
  const TaskId id = binding & ~kIsRoot;
  const uint64_t root_frame = local.task == id ? SessionOf(local.cursor)->frame : kFrameLoose;
  FinishTask(id, frame);
  // A root ramp in which the coroutine has run to its end has yet to return.
  if ((root_frame & kFrameLoose) == 0 && local.thread != nullptr)
    local.thread->cut_frames = {root_frame, root_frame};
}

void FollowFiber(const Site& site) {
  Thread* thread = fiber_tasks.was_used() ? ReadyWorker() : nullptr;
  if (thread == nullptr) return;
  const uintptr_t fiber = MayBeOnOwnStack(*thread, site.frame) ? 0 : StackBase(site);
  LeaveOtherFiber(*thread, fiber);
  const TaskId id = fiber != 0 ? fiber_tasks.Find(fiber) : 0;
  Task* task = id != 0 && id != local.task ? AcquireTask(recording().timelines, id) : nullptr;
  if (task == nullptr) return;
  const uint64_t frame = task->fiber_frame;
  ReleaseTask(recording().timelines, *task);
  if (OpenPart(*thread, id, frame) && local.task == id) thread->work.part.fiber = fiber;
}

}  // namespace callspan::runtime
