// SPDX-License-Identifier: Apache-2.0
// The events of a call, done with signals blocked: a thread's first, those after a gap, a pause or
// a fork, and those that move the cursor by more than a step.
#ifndef CALLSPAN_RUNTIME_CORE_STEP_SLOW_H_
#define CALLSPAN_RUNTIME_CORE_STEP_SLOW_H_

#include <stdint.h>

#include "runtime/core/thread.h"
#include "runtime/format/timeline.h"

namespace callspan::runtime {

// Opens a call under the cursor, within a SlowPath. Null if it is not recorded.
Node* OpenChild(Thread& thread, uint32_t gate, uintptr_t frame);

// Ends the call at `node`, within a SlowPath.
void CloseAt(Thread& thread, Node* node, bool thrown);

// Returns at once while the recording is paused.
Token EnterSlow(uint32_t gate, uintptr_t frame);
void EnterLineSlow(uint32_t gate);
void ExitSlow(Token token, bool thrown);
void ResumeSlow(Token token);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_STEP_SLOW_H_
