// SPDX-License-Identifier: Apache-2.0
// In sample mode the probes record nothing, but tell the sampler of each new thread. That matters
// where libcallspan.so is not preloaded, and so does not see pthread_create. A function that known
// threads keep calling is not where threads begin, so its probes are soon switched off.
#ifndef CALLSPAN_RUNTIME_FRONTENDS_PASS_ANNOUNCING_H_
#define CALLSPAN_RUNTIME_FRONTENDS_PASS_ANNOUNCING_H_

#include <stdint.h>

#include "runtime/functions/function_table.h"

namespace callspan::runtime {

void EnableAnnouncing(Module& module, const FunctionSource& source) CALLSPAN_LOCKED;

// For the entry of a function.
void AnnounceCall(uint32_t gate);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FRONTENDS_PASS_ANNOUNCING_H_
