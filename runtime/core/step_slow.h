// SPDX-License-Identifier: Apache-2.0
// The events of a call, done with signals blocked: a thread's first, those after a gap, a pause or
// a fork, and those that move the cursor by more than a step.
#ifndef CALLSPAN_RUNTIME_CORE_STEP_SLOW_H_
#define CALLSPAN_RUNTIME_CORE_STEP_SLOW_H_

#include <stdint.h>

#include "runtime/format/timeline.h"
#include "runtime/functions/gate.h"

namespace callspan::runtime {

struct Thread;

// Returns at once while the recording is paused.
Token EnterOutOfDate(uint32_t gate, uintptr_t frame);
Token EnterSlow(uint32_t gate, uintptr_t frame);
void EnterLineSlow(uint32_t gate);
void ExitSlow(Token token, bool thrown);
void ResumeSlow(Token token, format::UnwindReason reason);

// Brings the calling thread up to date and charges its time; null if it is not recording. Only if
// `may_begin` does it give the thread a tree, or a forked child a file. Needs signals blocked.
Thread* ReadyThread(bool may_begin);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_STEP_SLOW_H_
