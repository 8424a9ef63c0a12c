// SPDX-License-Identifier: Apache-2.0
// Library calls in a program without probes, where each goes under a node for the function that
// has made it. Under another library call, only the program's own functions get such a node.
#ifndef CALLSPAN_RUNTIME_LIBCALLS_UNDER_CALLER_H_
#define CALLSPAN_RUNTIME_LIBCALLS_UNDER_CALLER_H_

#include <stdint.h>

#include "runtime/callers/site.h"
#include "runtime/unwind/return_thunks.h"

namespace callspan::runtime {

// `site` is in the trampoline, whose frame is that of the call.
void EnterUnderCaller(uint32_t gate, const ReturnSite& place, const Site& site);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_LIBCALLS_UNDER_CALLER_H_
