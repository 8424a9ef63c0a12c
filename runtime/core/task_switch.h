// SPDX-License-Identifier: Apache-2.0
// Turning a thread from one task to another. Between the parts of two tasks that follow each other
// closely, that takes no lock and no system call.
#ifndef CALLSPAN_RUNTIME_CORE_TASK_SWITCH_H_
#define CALLSPAN_RUNTIME_CORE_TASK_SWITCH_H_

#include <stdint.h>

#include "runtime/core/thread.h"

namespace callspan::runtime {

// The calling thread, brought up to date and with room for its stays. Null if it records no
// sessions, or if a signal has interrupted a switch.
Thread* ReadyWorker();

// Begins a part of the task, at a loose `frame`. A session that is open is interrupted until
// ClosePart. Returns false if the task has ended.
bool OpenPart(Thread& thread, TaskId id, uint64_t frame);

// Ends the thread's part of that task, if it has one, and goes back to what the part interrupted.
void ClosePart(TaskId id);

// The id of the open session, which becomes a task if it is none yet. Zero outside sessions.
TaskId CurrentTask(Thread& thread);

// Ends the task, from any thread. Returns false if it had ended already.
bool FinishTask(TaskId id, uint64_t frame);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_TASK_SWITCH_H_
