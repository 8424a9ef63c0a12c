// SPDX-License-Identifier: Apache-2.0
// What the watcher does for one thread. Call it without the process's lock.
#ifndef CALLSPAN_RUNTIME_SAMPLER_THREAD_LOOKS_H_
#define CALLSPAN_RUNTIME_SAMPLER_THREAD_LOOKS_H_

#include <stdint.h>

#include "runtime/sampler/sampled_threads.h"

namespace callspan::runtime {

// Once, in the watcher.
void PrepareToWatch();

// `period_ns` is the usual time between looks.
void LookAt(SampledThread& thread, uint64_t period_ns);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_SAMPLER_THREAD_LOOKS_H_
