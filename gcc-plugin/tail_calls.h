// SPDX-License-Identifier: Apache-2.0
// A probe after a tail call would make it a real one, and a loop of them would overflow the stack.
#ifndef CALLSPAN_GCC_PLUGIN_TAIL_CALLS_H_
#define CALLSPAN_GCC_PLUGIN_TAIL_CALLS_H_

#include "gcc-plugin/gcc.h"

namespace callspan::gcc {

// GCC would take a statement's mark after a call for work. So the lines between a call and the
// return of the current function are counted before the call.
void HoistMarksOverTailCalls();

// Gives a call that GCC has marked as a tail call a copy that returns with no probe after it, and
// lets the runtime choose between the two. The returns must not have their probes yet.
void PreserveTailCall(gcall* call, const std::string& record);

}  // namespace callspan::gcc

#endif  // CALLSPAN_GCC_PLUGIN_TAIL_CALLS_H_
