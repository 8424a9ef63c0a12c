// SPDX-License-Identifier: Apache-2.0
// Turning the mode and the selectors into gates. All of it needs the process's lock.
#ifndef CALLSPAN_RUNTIME_CORE_SELECTION_H_
#define CALLSPAN_RUNTIME_CORE_SELECTION_H_

#include "runtime/core/function_table.h"
#include "runtime/select/host.h"

namespace callspan::runtime {

const select::Host& SelectorHost();

void SelectFunctions(FunctionGroup& group);

// Whether any module has had such probes.
bool HasFunctions();
bool HasLineProbes();

// Stores a warning for each selector that has matched nothing, and withdraws those that a later
// module has answered. So the file of a killed program has them too.
void UpdateSelectorWarnings();
void ForgetSelectorWarnings();

// For the end of the run, when no module can come any more.
void SaySelectorWarnings();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_SELECTION_H_
