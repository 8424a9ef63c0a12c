// SPDX-License-Identifier: Apache-2.0
// The tasks that are in flight: sessions that may have parts on several threads. The program holds
// ids, which are safe to use after their task has gone. All of it is for any thread, without a
// lock.
#ifndef CALLSPAN_RUNTIME_TASKS_TASK_TABLE_H_
#define CALLSPAN_RUNTIME_TASKS_TASK_TABLE_H_

#include <stdint.h>

#include "runtime/timeline/task_timeline.h"

namespace callspan::runtime {

using TaskId = uint64_t;  // Zero is no task. The three highest bits are zero.

struct alignas(64) Task {
  bool HasEnded() const { return __atomic_load_n(&end_ticks, __ATOMIC_SEQ_CST) != 0; }

  // The slot's count of uses, and below it the references: one until the end, and one for each
  // thread that works for it.
  uint64_t state;
  TaskId id;
  uint64_t begin_ticks;  // If zero, it begins with its first part.
  uint64_t end_ticks;    // Zero until it ends.
  uint64_t fiber_frame;  // Node::frame of its part on a fiber that has switched away.
  uint32_t gate;         // Of its root.
  uint32_t epoch;        // At its beginning; zero if that was not seen.
  uint32_t parts;
  uint32_t next;
  bool is_explicit;  // It came from callspan_task_begin, so its misuse is the program's.
  bool is_shared;    // Its id has been handed on.
  // A thread works for it that will not leave by itself, and so must be told of its end.
  bool has_lodgers;
  int32_t span_depth;  // For a span of a coroutine, how far down that one's stack it began.
  TaskTimeline timeline;
};

// With only the reference that its end gives up. Null if there is no room.
Task* NewTask(TimelineStore& store, uint32_t gate);

// Adds a reference. Null if the task has ended.
Task* AcquireTask(TimelineStore& store, TaskId id);
void ReleaseTask(TimelineStore& store, Task& task);

// Whether a task that has ended has references beside the caller's.
bool HasOtherWorkers(const Task& task);

// For a caller with a reference of its own. Returns false if the task had ended already.
bool MarkEnded(Task& task, uint64_t ticks);

// Ends a task without a trace. Returns false if it had ended already.
bool DiscardTask(TimelineStore& store, TaskId id);

// For a visit that is over, whose tasks must not go on in the next.
void DiscardAllTasks(TimelineStore& store);

// At the exit: counts the tasks that the program has left open, and puts some in the file.
void AccountOpenTasks(TimelineStore& store) CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_TASKS_TASK_TABLE_H_
