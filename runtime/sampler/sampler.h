// SPDX-License-Identifier: Apache-2.0
// Samples the threads of the process: their stacks in sample mode, and their place in the call tree
// where calls are counted but not timed. Call all of it with signals blocked. In other modes it
// does nothing.
#ifndef CALLSPAN_RUNTIME_SAMPLER_SAMPLER_H_
#define CALLSPAN_RUNTIME_SAMPLER_SAMPLER_H_

namespace callspan::runtime {

bool NeedsSampler();

// Follows the process's state. Call it after each change: a start, a pause, a drop, or a new file
// in a forked child. It needs the process's lock, and may be called from Callbacks::poll, which the
// sampler's own thread calls from the first start on.
void SyncSampler();

// Brings the file up to date, before a copy or the exit. Needs the process's lock.
void SettleSamples();

// For the calling thread. In sample mode they are optional, and catch threads that live only
// briefly.
void BeginSamplingThread();
void EndSamplingThread();

// For a forked child, which calls Callbacks::poll once it has run for a moment. So a child that
// soon calls exec or unshare gets neither a file nor a second thread.
void ResumeSamplingAfterFork();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_SAMPLER_SAMPLER_H_
