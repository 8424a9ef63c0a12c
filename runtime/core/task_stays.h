// SPDX-License-Identifier: Apache-2.0
// When a thread works for which task: as the program says through the API, and as its coroutines
// and fibers come and go. Each `frame` is loose, as that of a span.
#ifndef CALLSPAN_RUNTIME_CORE_TASK_STAYS_H_
#define CALLSPAN_RUNTIME_CORE_TASK_STAYS_H_

#include <stdint.h>

#include "runtime/callers/site.h"
#include "runtime/core/thread.h"

namespace callspan::runtime {

// The `frame` for what begins in the calling function.
[[gnu::always_inline]] inline uint64_t LooseFrame() {
  return FrameAddress(StackPointer()) | kFrameLoose;
}

// Returns false if the task has ended.
bool EnterTask(TaskId id, uint64_t frame);
void LeaveTask(TaskId id);
// Returns false if the task had ended already.
bool EndTask(TaskId id, uint64_t frame);

// Makes a new thread work for the task, until either of them ends.
void LodgeInTask(TaskId id, uint64_t frame);

// Begins a task for a span that is a root. Returns zero if the span joins the open session instead.
// `scope` is the object that will end it, or zero. One on the stack cannot be handed to other code.
// `caller` is the stack pointer of the function that begins it.
TaskId BeginRootSpan(uint32_t gate, uint64_t frame, uintptr_t caller, uintptr_t scope);

// `root_gate` is zero unless the coroutine is a root.
void CreateCoroutine(uintptr_t coroutine, uint32_t root_gate);
// One that `may_be_inlined` may have the stack pointer of a coroutine that is still running.
void ResumeCoroutine(uintptr_t coroutine, uint64_t frame, bool may_be_inlined);
void SuspendCoroutine(uintptr_t coroutine);
void FinishCoroutine(uintptr_t coroutine, uint64_t frame);

// After a switch of stacks: a span or a task that was entered on a fiber moves with that fiber.
void FollowFiber(const Site& site);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_TASK_STAYS_H_
