// SPDX-License-Identifier: Apache-2.0
// Reports the life of each C++20 coroutine to abi::CoroutineHook. GCC makes three functions of one:
// the ramp creates its frame, the actor runs it, and a third destroys it.
#ifndef CALLSPAN_GCC_PLUGIN_COROUTINES_H_
#define CALLSPAN_GCC_PLUGIN_COROUTINES_H_

#include "gcc-plugin/gcc.h"

namespace callspan::gcc {

// For the current function, before it is optimised: reports a coroutine's creation and its end.
void MarkCoroutine(policy::BuildSelection& selection);

bool IsPartOfCoroutine(tree function);

// Whether the current function is an actor, and this tail call resumes another coroutine. It must
// stay a jump, since coroutines may hand over to each other without end.
bool IsTransfer(const gcall* call);

// For the current function, once it has its probes: reports each run of an actor.
void ReportCoroutineRuns();

}  // namespace callspan::gcc

#endif  // CALLSPAN_GCC_PLUGIN_COROUTINES_H_
