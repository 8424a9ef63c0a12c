// SPDX-License-Identifier: Apache-2.0
// Takes a sample of the thread that a signal has interrupted.
#ifndef CALLSPAN_RUNTIME_SAMPLER_SAMPLE_HANDLER_H_
#define CALLSPAN_RUNTIME_SAMPLER_SAMPLE_HANDLER_H_

#include "runtime/sampler/sampled_threads.h"

namespace callspan::runtime {

// Returns the signal that it now handles. Cheap if it is installed.
int InstallSampleHandler() CALLSPAN_LOCKED;

// Moves the threads' timers to the signal that suits the process now, if they have another.
void FollowSampleSignal(SampledThreads& threads) CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_SAMPLER_SAMPLE_HANDLER_H_
