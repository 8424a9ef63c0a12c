// SPDX-License-Identifier: Apache-2.0
// Tells stacks apart, as those of fibers, by the address of their outermost frame.
#ifndef CALLSPAN_RUNTIME_CALLERS_STACK_BASE_H_
#define CALLSPAN_RUNTIME_CALLERS_STACK_BASE_H_

#include <stdint.h>

#include "runtime/callers/site.h"

namespace callspan::runtime {

uintptr_t StackBase(const Site& site);

// Of the caller's stack.
uintptr_t OwnStackBase();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CALLERS_STACK_BASE_H_
