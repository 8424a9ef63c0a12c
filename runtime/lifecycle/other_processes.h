// SPDX-License-Identifier: Apache-2.0
// A program that is started with a cleared environment, or has no probes, leaves no trace. So a
// recording is known to be whole only if its process had no company.
#ifndef CALLSPAN_RUNTIME_LIFECYCLE_OTHER_PROCESSES_H_
#define CALLSPAN_RUNTIME_LIFECYCLE_OTHER_PROCESSES_H_

#include "runtime/process/process_state.h"

namespace callspan::runtime {

// Whether it is certain that the process is no fork, has started no other, and under `callspan run`
// is the program that was named.
bool IsSurelyAlone() CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_LIFECYCLE_OTHER_PROCESSES_H_
