// SPDX-License-Identifier: Apache-2.0
// Charges an allocation to the innermost recorded call, or else to its stack.
//
// While allocations are counted no function is tallied, so the cursor is that call. A walk of the
// stack could not stand in for it: a tallied function that ends in a tail call has no frame.
#ifndef CALLSPAN_RUNTIME_ALLOCATIONS_COUNTING_H_
#define CALLSPAN_RUNTIME_ALLOCATIONS_COUNTING_H_

#include <stddef.h>

#include "runtime/callers/site.h"

namespace callspan::runtime {

// `site` is in the allocator's caller. Safe at any time, and leaves errno alone.
void CountAllocation(const Site& site, size_t bytes);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_ALLOCATIONS_COUNTING_H_
