// SPDX-License-Identifier: Apache-2.0
// The frames of a stack that allocates for the first time.
#ifndef CALLSPAN_RUNTIME_ALLOCATIONS_ALLOCATING_STACK_H_
#define CALLSPAN_RUNTIME_ALLOCATIONS_ALLOCATING_STACK_H_

#include <stdint.h>

#include "runtime/callers/site.h"
#include "runtime/process/process_state.h"
#include "runtime/unwind/stack_walk.h"

namespace callspan::runtime {

struct AllocatingStack {
  StackFrame frames[StackWalk::kMaxFrames];  // Innermost first, without the runtime's.
  uint32_t size;
  bool complete;  // The last frame is the outermost.
};

// Valid while the lock is held. Afterwards a QuickWalk can usually follow the same stack.
const AllocatingStack& CollectStack(const Site& site) CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_ALLOCATIONS_ALLOCATING_STACK_H_
