// SPDX-License-Identifier: Apache-2.0
// Puts the runtime between the program and pthread's locks and condition variables.
#ifndef CALLSPAN_RUNTIME_LOCKS_LOCK_FUNCTIONS_H_
#define CALLSPAN_RUNTIME_LOCKS_LOCK_FUNCTIONS_H_

#include "runtime/process/process_state.h"

namespace callspan::runtime {

// Registers the replacements, which take effect as modules are rebound.
void ReplaceLockFunctions() CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_LOCKS_LOCK_FUNCTIONS_H_
