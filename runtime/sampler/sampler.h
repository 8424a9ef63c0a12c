// SPDX-License-Identifier: Apache-2.0
// Stack samples, for `sample` and `count` modes and CALLSPAN_BUDGET. Samples are kept only while
// IsRecording(), but the sampler calls state.callbacks.poll when it is due in either case.
#ifndef CALLSPAN_RUNTIME_SAMPLER_SAMPLER_H_
#define CALLSPAN_RUNTIME_SAMPLER_SAMPLER_H_

namespace callspan::runtime {

// All are called under an Exclusive.

// Once for each file: also in a forked child, where it may be inside a hook.
void StartSampler();

// The calling thread has got a tree.
void SampleThisThread();

// Brings the file up to date, for an exit or a save. Sampling goes on.
void FlushSamples();

void DropSamples();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_SAMPLER_SAMPLER_H_
