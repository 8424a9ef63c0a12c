// SPDX-License-Identifier: Apache-2.0
// Stands between the program and whichever allocator it has, and counts what succeeds.
#ifndef CALLSPAN_RUNTIME_ALLOCATIONS_ALLOCATOR_HOOKS_H_
#define CALLSPAN_RUNTIME_ALLOCATIONS_ALLOCATOR_HOOKS_H_

#include "runtime/imports/linked_modules.h"

namespace callspan::runtime {

// For LinkedModules::With. Once, before the first RebindImports.
void ReplaceAllocators(const LinkedModules& modules);

// Likewise, after it. The loader calls the allocator through pointers that are no import slots.
void DivertLoaderAllocations(const LinkedModules& modules);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_ALLOCATIONS_ALLOCATOR_HOOKS_H_
