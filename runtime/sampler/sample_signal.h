// SPDX-License-Identifier: Apache-2.0
// The signal that interrupts a running thread, and its two sources.
//
// It is the one with which glibc spreads setuid() over threads. glibc lets no program handle, block
// or wait for it, so it clashes with nothing, and glibc's own handler ignores it unless a thread
// sent it. Both sources fire only as the thread returns to user code, so no system call is cut
// short and none is pending at exec.
#ifndef CALLSPAN_RUNTIME_SAMPLER_SAMPLE_SIGNAL_H_
#define CALLSPAN_RUNTIME_SAMPLER_SAMPLE_SIGNAL_H_

#include <stdint.h>

namespace callspan::runtime {

enum class SignalSource { kTaskClock, kCpuTimer };

// Runs with all signals blocked, on the thread's alternate stack if it has one.
using SampleHandler = void(SignalSource source, void* context);

// Call it again now and then: glibc takes the signal when it starts its first thread.
void ClaimSampleSignal(SampleHandler* handler);

// Fires at the first tick of the kernel's clock after each interval of the thread's CPU time.
// Returns the timer, or a negative number.
int StartCpuTimer(int tid, uint64_t first_ns, uint64_t interval_ns);
void StopCpuTimer(int timer);

// The length of the kernel's tick.
uint64_t KernelTickNs();

// A thread's time in the kernel, as counted at the ticks.
uint64_t TickedSystemNs(int tid);

// A perf event that fires after each interval of CPU time, if the thread is then in user code.
// Returns its descriptor, or minus the error number.
int OpenTaskClock(int tid, uint64_t interval_ns);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_SAMPLER_SAMPLE_SIGNAL_H_
