// SPDX-License-Identifier: Apache-2.0
// The arguments and results of library calls, taken from their registers.
#ifndef CALLSPAN_RUNTIME_LIBCALLS_LIBRARY_VALUES_H_
#define CALLSPAN_RUNTIME_LIBCALLS_LIBRARY_VALUES_H_

#include <stdint.h>

#include "runtime/process/process_state.h"
#include "runtime/select/candidate.h"

namespace callspan::runtime {

// For a function that has just got its id. Does nothing unless its prototype is known and
// CALLSPAN_VALUES selects it.
void PlanLibraryValues(uint32_t id, const char* symbol,
                       select::Candidate& candidate) CALLSPAN_LOCKED;

// The registers are those of CallRegisters. Each does nothing for a function without a plan.
void RecordLibraryArguments(uint32_t id, const uint64_t* integers, const uint64_t* floats,
                            uintptr_t frame);
void RecordLibraryResult(uint32_t id, const uint64_t* integers, const uint64_t* floats,
                         uintptr_t frame);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_LIBCALLS_LIBRARY_VALUES_H_
