// SPDX-License-Identifier: Apache-2.0
// Takes a sample of the thread that a signal has interrupted.
#ifndef CALLSPAN_RUNTIME_SAMPLER_SAMPLE_HANDLER_H_
#define CALLSPAN_RUNTIME_SAMPLER_SAMPLE_HANDLER_H_

#include <signal.h>

#include "runtime/sampler/sampled_threads.h"

namespace callspan::runtime {

// Cheap if it is installed.
void InstallSampleHandler();

// The stack for the handler of a thread that has no alternate one; disabled if there is no memory.
// Needs the process's lock.
stack_t SignalStackOf(SampledThread& thread);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_SAMPLER_SAMPLE_HANDLER_H_
