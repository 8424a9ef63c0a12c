// SPDX-License-Identifier: Apache-2.0
// The signal that interrupts a running thread for a sample.
//
// It is one of the two that glibc keeps for itself: 32, which cancels threads, and 33, which
// spreads setuid() over them. glibc lets no program handle, block or wait for these, so they clash
// with nothing, and its own handlers ignore them unless a thread sent them. It installs the handler
// of 33 at the first pthread_create, and that of 32 at the first pthread_cancel. So samples use 32
// until there is a second thread, and 33 from then on. Before glibc 2.34 both handlers are
// installed at the start, and either signal will do.
#ifndef CALLSPAN_RUNTIME_SAMPLER_SAMPLE_SIGNAL_H_
#define CALLSPAN_RUNTIME_SAMPLER_SAMPLE_SIGNAL_H_

#include <stdint.h>

#include "runtime/os/optional_libc.h"
#include "runtime/process/process_state.h"

namespace callspan::runtime {

enum class SignalSource { kCpuTimer, kTaskClock, kSpentTaskClock };

// Runs with signals blocked, on the thread's alternate stack if it has one.
using SampleHandler = void(SignalSource source, void* context);

inline constexpr int kCancelSignal = 32;
inline constexpr int kSetIdSignal = 33;

inline int SampleSignal() { return HasHadOneThread() ? kCancelSignal : kSetIdSignal; }

// Installs the handler of SampleSignal(), and returns that. What glibc sends still reaches glibc.
int ClaimSampleSignal(SampleHandler* handler) CALLSPAN_LOCKED;

// Puts back the actions that were displaced, unless a timer is left that could still fire.
void ReleaseSampleSignals() CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_SAMPLER_SAMPLE_SIGNAL_H_
