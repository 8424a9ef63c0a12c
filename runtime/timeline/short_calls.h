// SPDX-License-Identifier: Apache-2.0
// CALLSPAN_MIN_TIME, applied to a whole buffer at once so that the probes need not know of it.
#ifndef CALLSPAN_RUNTIME_TIMELINE_SHORT_CALLS_H_
#define CALLSPAN_RUNTIME_TIMELINE_SHORT_CALLS_H_

#include <stddef.h>
#include <stdint.h>

#include "runtime/format/timeline.h"

namespace callspan::runtime {

size_t ShortCallScratchBytes(size_t event_bytes);

// Returns the events, in `scratch`, without the short calls that begin and end among them and hold
// nothing but calls. Readers leave out the few others.
const format::Unit* DropShortCalls(const format::Unit* units, size_t* count, uint64_t min_ticks,
                                   char* scratch);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_TIMELINE_SHORT_CALLS_H_
