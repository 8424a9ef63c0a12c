// SPDX-License-Identifier: Apache-2.0
// Starts what records without probes: library calls, locks and allocations.
#ifndef CALLSPAN_RUNTIME_ENTRY_INTERCEPTION_H_
#define CALLSPAN_RUNTIME_ENTRY_INTERCEPTION_H_

namespace callspan::runtime {

// For after a recording has begun or a module was loaded, without the process's lock. It does
// nothing unless the options ask for it.
void InterceptNewModules();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_ENTRY_INTERCEPTION_H_
