// SPDX-License-Identifier: Apache-2.0
// What a thread keeps about the tasks that it works for. Only that thread changes it.
#ifndef CALLSPAN_RUNTIME_TASKS_TASK_WORK_H_
#define CALLSPAN_RUNTIME_TASKS_TASK_WORK_H_

#include <stdint.h>

#include "runtime/tasks/task_table.h"

namespace callspan::runtime {

// From callspan_task_enter to its leave, or from a coroutine's resumption to its suspension.
struct Stay {
  uintptr_t coroutine;  // Its frame; zero for the API.
  uintptr_t stack_pointer;
  TaskId task;     // Zero for a coroutine that belongs to none.
  bool owns_part;  // Otherwise the thread worked for the task already.
  bool began_in_session;
};

// A part that was ended because the thread turned to another task, and that goes on after it.
struct Interruption {
  TaskId task;
  TaskId by_task;
  uint32_t first_call;  // In Stays::calls.
  bool ends_with_root;
  bool is_cancelled;  // The thread has left the task meanwhile.
};

struct InterruptedCall {
  uint32_t gate;
  uint64_t frame;
};

// Three stacks, innermost last.
struct Stays {
  static constexpr uint32_t kMost = 256;
  static constexpr uint32_t kMostCalls = 4096;

  uint32_t count;
  uint32_t interruption_count;
  uint32_t call_count;
  Stay stays[kMost];
  Interruption interruptions[kMost];
  InterruptedCall calls[kMostCalls];
};

// The part that is open.
struct Part {
  // With a reference; null in an ordinary session. It is set before the cursor enters the part and
  // cleared after it has left, which tells a signal handler that a switch is under way.
  Task* task;
  bool ends_with_root;      // The task ends when the part's outermost call does.
  bool is_whole;            // It is all of its task, and the timeline says so.
  bool may_be_handed_over;  // It is of a span that is tied to no scope.
  uintptr_t fiber;          // The stack that it moves with; zero if it stays on this thread.
};

struct TaskWork {
  Part part;
  uint64_t frame;    // Node::frame of the latest part, for after a pause.
  bool was_evicted;  // The current slow path has closed a part whose task had ended.
  Stays* stays;      // Null until it is needed.
  // Where Part::may_be_handed_over, the stack pointer of the function that began the span.
  uintptr_t span_caller;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_TASKS_TASK_WORK_H_
