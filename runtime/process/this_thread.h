// SPDX-License-Identifier: Apache-2.0
// What the C library knows of the calling thread: where its stack is, and when it ends.
#ifndef CALLSPAN_RUNTIME_PROCESS_THIS_THREAD_H_
#define CALLSPAN_RUNTIME_PROCESS_THIS_THREAD_H_

#include <stdint.h>

namespace callspan::runtime {

// `on_end` runs among each watched thread's key destructors. Calls libc.
void WatchThreadEnds(void (*on_end)(void*));
void WatchThisThreadEnd();

// An address just above the stack that the calling thread was born with.
uintptr_t StackTop();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_PROCESS_THIS_THREAD_H_
