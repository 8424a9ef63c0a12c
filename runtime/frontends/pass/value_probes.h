// SPDX-License-Identifier: Apache-2.0
// The runtime's side of runtime/abi/values.h.
#ifndef CALLSPAN_RUNTIME_FRONTENDS_PASS_VALUE_PROBES_H_
#define CALLSPAN_RUNTIME_FRONTENDS_PASS_VALUE_PROBES_H_

#include "runtime/functions/function_table.h"
#include "runtime/process/process_state.h"

namespace callspan::runtime {

// Opens the value gates of the group's functions that CALLSPAN_VALUES selects.
void EnableValueProbes(FunctionGroup& group) CALLSPAN_LOCKED;
void DisableValueProbes(const FunctionGroup& group);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FRONTENDS_PASS_VALUE_PROBES_H_
