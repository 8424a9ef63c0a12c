// SPDX-License-Identifier: Apache-2.0
// Samples the threads of the process: their stacks in sample mode, and their place in the call tree
// where calls are counted but not timed. Call all of it with signals blocked. In other modes it
// does nothing.
#ifndef CALLSPAN_RUNTIME_SAMPLER_SAMPLER_H_
#define CALLSPAN_RUNTIME_SAMPLER_SAMPLER_H_

#include "runtime/process/process_state.h"

namespace callspan::runtime {

bool NeedsSampler();

// Follows the process's state. Call it after each change: a start, a pause, a drop, or a new file
// in a forked child.
void SyncSampler() CALLSPAN_LOCKED;

// Periodic work while recording: finds new threads, and replaces a watcher that has ended.
void TendSampler() CALLSPAN_LOCKED;

// Brings the file up to date, before a copy or the exit.
void SettleSamples() CALLSPAN_LOCKED;

// For the calling thread. In sample mode they are optional, since a search finds the others, but
// only while some known thread runs.
void BeginSamplingThread();
void EndSamplingThread();

// In sample mode, the ThreadRecord::tree of the calling thread; zero if it has none.
uint32_t TreeOfSampledThread() CALLSPAN_LOCKED;

// For a forked child, which calls Callbacks::poll once it has run for a moment. So a child that
// soon calls exec gets no file.
void ResumeSamplingAfterFork() CALLSPAN_LOCKED;

// For a forked child: closes the descriptor that it has inherited from its parent's sampler.
void CloseSampler(Recording& inherited) CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_SAMPLER_SAMPLER_H_
