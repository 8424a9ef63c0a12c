// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/task_parts.h"

#include "runtime/core/recording.h"
#include "runtime/core/sessions.h"
#include "runtime/os/proc_files.h"

namespace callspan::runtime {
namespace {

using format::EventKind;

// The tasks of root functions on fibers, by their frame. They are apart from fiber_tasks, because
// a root's frame may be the outermost of its stack.
constinit TaskBindings fiber_roots;

void Announce(Thread& thread, Task& task, bool is_first) {
  const format::TaskPartEvent part = DescribePart(task, is_first);
  thread.timeline.AppendSizedEvent(EventKind::kTaskPart, {part.task, part.age_ticks, is_first});
}

// Makes the open session the first part of a new task, which ends with it.
Task* Promote(Thread& thread, const Node& root) {
  Task* task = NewTask(recording().timelines, root.gate & ~kGateOnFiber);
  if (task == nullptr || AcquireTask(recording().timelines, task->id) == nullptr) return nullptr;
  task->begin_ticks = thread.session_start_ticks - thread.timeline.clock_offset();
  if (!thread.session_is_whole) task->epoch = 0;
  ClaimPart(thread, *task);
  thread.work.part.ends_with_root = true;
  Announce(thread, *task, true);
  return task;
}

void BeginOnFiber(Thread& thread, const Node& root, uintptr_t address, bool is_call) {
  TimelineStore& store = recording().timelines;
  const TaskId known = fiber_roots.Find(address);
  if (is_call) {
    // The root that was here before has been left by longjmp, or its fiber has been freed.
    DiscardTask(store, known);
    const Task* task = Promote(thread, root);
    if (task != nullptr) fiber_roots.Set(address, task->id);
  } else if (Task* task = AcquireTask(store, known)) {
    if (IdOf(task->gate) != IdOf(root.gate)) return ReleaseTask(store, *task);
    ClaimPart(thread, *task);
    thread.work.part.ends_with_root = true;
    Announce(thread, *task, false);
  }
}

// Their next exit takes a slow path, which closes their part.
void TellLodgers(const Thread& own, const Task& task) {
  const Exclusive exclusive;
  for (const Thread* thread : recording().threads.all()) {
    if (thread != &own && LoadShared(thread->work.part.task) == &task &&
        thread->variables != nullptr && !ThreadIsGone(state.pid, thread->tid)) {
      Publish(thread->variables->poll_ticks, 0U);
    }
  }
}

uint64_t WallNs(const Task& task) { return TicksToNs(Excess(task.end_ticks, task.begin_ticks)); }

void EndTask(Thread& thread, Task& task, const Node& root) {
  if (!MarkEnded(task, local.last_ticks)) {
    if (task.is_explicit) recording().file.NoteAnomaly(format::Anomaly::kTaskEndedTwice);
    return;
  }
  if (task.epoch == local.epoch) CountSession(root.function, WallNs(task));
  if (thread.work.part.is_whole) return;
  const auto append = [&] {
    thread.timeline.AppendSizedEvent(EventKind::kTaskEnd, {task.id, LoadShared(task.parts)});
  };
  if (thread.timeline.HasRoomForPart()) {
    append();
  } else {
    const SignalBlock block;
    append();
  }
  if (task.has_lodgers && HasOtherWorkers(task)) TellLodgers(thread, task);
}

void KeepPart(Thread& thread, Task& task) {
  TimelineStore& store = recording().timelines;
  if (thread.work.part.is_whole) return thread.timeline.EndSession(WallNs(task));
  const bool is_wanted = !task.HasEnded() || task.timeline.MayBeKept(store, WallNs(task));
  thread.timeline.EndPart(is_wanted ? &task.timeline : nullptr);
  // Another thread may have ended it meanwhile, without seeing this part.
  if (task.HasEnded() && !thread.timeline.WasDropped())
    task.timeline.Settle(store, task.id, WallNs(task));
}

}  // namespace

constinit TaskBindings fiber_tasks;

void NoteSharedTasks() {
  uint32_t& flags = recording().file.process().flags;
  if ((LoadShared(flags) & format::kHasTasks) == 0)
    __atomic_fetch_or(&flags, format::kHasTasks, __ATOMIC_RELAXED);
}

bool ClaimPart(Thread& thread, Task& task) {
  thread.work.part = {};
  thread.work.part.task = &task;
  SignalFence();
  local.task = task.id;
  const uint32_t parts = LoadShared(task.parts);
  if (parts == 0) return __atomic_fetch_add(&task.parts, 1, __ATOMIC_RELAXED) == 0;
  // A race may lose a count, which only keeps readers from noticing that a part is missing.
  Publish(task.parts, Max(parts, parts + 1));
  return false;
}

void DropClaim(Thread& thread) {
  if (Task* task = thread.work.part.task) ReleaseTask(recording().timelines, *task);
  local.task = 0;
  SignalFence();
  thread.work.part.task = nullptr;
}

format::TaskPartEvent DescribePart(Task& task, bool is_first) {
  if (is_first && task.begin_ticks == 0) Publish(task.begin_ticks, local.last_ticks);
  const uint64_t begin_ticks = LoadShared(task.begin_ticks);
  return {task.id, begin_ticks == 0 ? 0 : Excess(local.last_ticks, begin_ticks), is_first};
}

void BeginPart(Thread& thread, const Node& root, uint64_t frame, bool is_call) {
  if (IsFrameKnown(frame)) thread.work.frame = frame;
  if (Task* task = thread.work.part.task) {
    Announce(thread, *task, is_call);
  } else if ((root.gate & kGateOnFiber) != 0 && IsFrameKnown(frame)) {
    BeginOnFiber(thread, root, FrameAddress(frame), is_call);
  }
}

void EndSessionOrPart(Thread& thread, const Node& root, uint64_t frame, SessionEnd how) {
  const Part& part = thread.work.part;
  if (part.task == nullptr) return EndSession(thread, root);
  Task& task = *part.task;
  const TaskId id = task.id;
  const bool is_on_fiber = (root.gate & kGateOnFiber) != 0;
  if (!part.is_whole) NoteSharedTasks();
  if (part.ends_with_root &&
      (how == SessionEnd::kFinished || (how == SessionEnd::kAbandoned && !is_on_fiber))) {
    if (is_on_fiber) fiber_roots.Take(FrameAddress(frame));
    EndTask(thread, task, root);
  }
  if (KeepsSessions()) KeepPart(thread, task);
  BecomeIdle(thread);
  DropClaim(thread);
  // A root function goes on as a session that began earlier. Any other part ends only by its id.
  if (how == SessionEnd::kPaused && !part.ends_with_root) local.task = id;
}

TaskId ShareSession(Thread& thread) {
  Task* task = thread.work.part.task;
  if (task == nullptr && (task = Promote(thread, *SessionOf(local.cursor))) == nullptr) return 0;
  if (!task->is_shared) {
    NoteSharedTasks();
    task->is_shared = true;
  }
  return task->id;
}

}  // namespace callspan::runtime
