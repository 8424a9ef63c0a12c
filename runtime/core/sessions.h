// SPDX-License-Identifier: Apache-2.0
// Runs of the functions in CALLSPAN_ROOTS. For the owning thread, with signals blocked.
#ifndef CALLSPAN_RUNTIME_CORE_SESSIONS_H_
#define CALLSPAN_RUNTIME_CORE_SESSIONS_H_

#include "runtime/format/node.h"

namespace callspan::runtime {

struct Thread;

// `whole` is false for one that is resumed; its time is left out of the percentiles.
void BeginSession(Thread& thread, bool whole);
void EndSession(Thread& thread, const format::Node& root);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_SESSIONS_H_
