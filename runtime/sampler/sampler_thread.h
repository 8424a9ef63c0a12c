// SPDX-License-Identifier: Apache-2.0
// The sampler's own thread. It finds new threads, gives busy ones a task clock, samples blocked
// ones without waking them, and does the runtime's periodic work.
//
// glibc does not know of it, so a program keeps the fast paths of a single thread and ends with its
// last one. It has its own table of descriptors, so the program can neither see nor close them.
#ifndef CALLSPAN_RUNTIME_SAMPLER_SAMPLER_THREAD_H_
#define CALLSPAN_RUNTIME_SAMPLER_SAMPLER_THREAD_H_

namespace callspan::runtime {

// These need the process's lock.

// Starts it unless it runs.
void StartWatcher();
bool WatcherRuns();
bool IsWatcher();
// For a forked child, in which it does not exist.
void ForgetWatcher();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_SAMPLER_SAMPLER_THREAD_H_
