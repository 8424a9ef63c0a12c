// SPDX-License-Identifier: Apache-2.0
// What the beginning and the end of a session do if it is a part of a task. For the owning thread.
#ifndef CALLSPAN_RUNTIME_CORE_TASK_PARTS_H_
#define CALLSPAN_RUNTIME_CORE_TASK_PARTS_H_

#include <stdint.h>

#include "runtime/core/thread.h"
#include "runtime/tasks/task_bindings.h"

namespace callspan::runtime {

// The spans and tasks that move with a fiber, by its stack's outermost frame.
[[gnu::visibility("hidden")]] extern constinit TaskBindings fiber_tasks;

// Tells readers that they must join parts.
void NoteSharedTasks();

// Makes the thread's next session a part of `task`, whose reference it takes. Returns whether that
// is the first part.
bool ClaimPart(Thread& thread, Task& task);
// For a claim that no session has followed.
void DropClaim(Thread& thread);

// What the timeline says of the claimed part, which begins or is announced at the thread's time.
format::TaskPartEvent DescribePart(Task& task, bool is_first);

// After the event that opens a session's root. A root on a fiber becomes a task here, or finds its
// task again.
void BeginPart(Thread& thread, const Node& root, uint64_t frame, bool is_call);

enum class SessionEnd {
  kFinished,   // By a return or an exception.
  kAbandoned,  // By longjmp, a switch of stacks, or the end of the thread.
  kSuspended,  // The thread turns to another task.
  kPaused,
};

// Ends an ordinary session or a part, after the cursor has left `root`, which was at `frame`.
void EndSessionOrPart(Thread& thread, const Node& root, uint64_t frame, SessionEnd how);

// The id of the open session, which becomes a task if it is none yet; zero if there is no room.
// With a timeline, that needs a SlowPath.
TaskId ShareSession(Thread& thread);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_TASK_PARTS_H_
