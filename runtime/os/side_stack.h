// SPDX-License-Identifier: Apache-2.0
// For work that needs more stack than the program's thread may have. Needs signals blocked.
#ifndef CALLSPAN_RUNTIME_OS_SIDE_STACK_H_
#define CALLSPAN_RUNTIME_OS_SIDE_STACK_H_

#include <stddef.h>

namespace callspan::runtime {

// Returns false, without running it, if there is no memory.
bool CallOnSideStack(size_t size, void (*function)(void*), void* argument);

template <typename Work>
bool RunOnSideStack(size_t size, Work work) {
  return CallOnSideStack(size, [](void* argument) { (*static_cast<Work*>(argument))(); }, &work);
}

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OS_SIDE_STACK_H_
