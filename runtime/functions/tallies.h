// SPDX-License-Identifier: Apache-2.0
// The cheapest way to count a function: its entry probe adds one to a word in the thread's table of
// tallies, and calls no hook. This gives out the words, for the life of the process.
//
// Tables come in a few sizes, and a thread has a variable for each. When the words of one size run
// out, probes are sent to the variable for the next. That is still zero in every thread, so each
// asks for a larger table by itself, and no thread has to write another's variables.
#ifndef CALLSPAN_RUNTIME_FUNCTIONS_TALLIES_H_
#define CALLSPAN_RUNTIME_FUNCTIONS_TALLIES_H_

#include <stdint.h>

#include "runtime/functions/function_table.h"
#include "runtime/process/thread_variables.h"

namespace callspan::runtime {

constexpr uint32_t TallyCapacity(uint32_t size) { return 256U << 3 * size; }

// The size of table that probes use now, below kTallySizes.
uint32_t TallySize();

// Words run from 1 to this.
uint32_t TallyCount();
Function TalliedFunction(uint32_t tally);

// Gives the function a word unless it has one. Returns false if none is left.
bool AssignTally(Function function) CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FUNCTIONS_TALLIES_H_
