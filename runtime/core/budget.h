// SPDX-License-Identifier: Apache-2.0
// CALLSPAN_BUDGET: which functions to count rather than time. It is decided afresh from recent
// call rates, so it follows the program's phases. Needs the process's lock.
#ifndef CALLSPAN_RUNTIME_CORE_BUDGET_H_
#define CALLSPAN_RUNTIME_CORE_BUDGET_H_

#include <stdint.h>

namespace callspan::runtime {

// Returns the nanoseconds until it wants to run again.
uint64_t BalanceBudget();

// Samples that fell in the probes of counted calls.
void NoteSamplesInProbes(uint64_t count);

// For a new file, or one whose counts were dropped.
void ForgetCallRates();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_BUDGET_H_
