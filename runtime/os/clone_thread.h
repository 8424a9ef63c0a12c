// SPDX-License-Identifier: Apache-2.0
// Starts a thread that the C library does not know of.
#ifndef CALLSPAN_RUNTIME_OS_CLONE_THREAD_H_
#define CALLSPAN_RUNTIME_OS_CLONE_THREAD_H_

#include <stdint.h>

namespace callspan::runtime {

// clone(2) for a thread that calls `run` on the stack below `stack_end`, and ends when it returns.
// Gives its id, or minus the error number.
long CloneThread(unsigned long flags, void* stack_end, void* thread_pointer, uint32_t* tid,
                 void (*run)());

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OS_CLONE_THREAD_H_
