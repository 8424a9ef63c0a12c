// SPDX-License-Identifier: Apache-2.0
// Functions that have no probes, and so become known one at a time.
#ifndef CALLSPAN_RUNTIME_FUNCTIONS_ADDED_FUNCTIONS_H_
#define CALLSPAN_RUNTIME_FUNCTIONS_ADDED_FUNCTIONS_H_

#include <stdint.h>

#include "runtime/functions/function_table.h"

namespace callspan::runtime {

// Each gives the function's id, or zero if there is no room. Its gate is zero. `symbol` must last.
uint32_t AddLibraryFunction(Module& module, const char* symbol) CALLSPAN_LOCKED;
uint32_t AddFunctionByAddress(Module& module, uint64_t address) CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FUNCTIONS_ADDED_FUNCTIONS_H_
