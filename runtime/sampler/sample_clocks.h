// SPDX-License-Identifier: Apache-2.0
// The two clocks that send a thread the sample signal. Both fire only as the thread returns to user
// code, so no system call is cut short and no signal is pending at exec.
#ifndef CALLSPAN_RUNTIME_SAMPLER_SAMPLE_CLOCKS_H_
#define CALLSPAN_RUNTIME_SAMPLER_SAMPLE_CLOCKS_H_

#include <stdint.h>

#include "runtime/process/process_state.h"

namespace callspan::runtime {

// Fires at the first tick of the kernel's clock after each interval of the thread's CPU time. It
// keeps its own place in the queue of signals. Returns the timer, or minus the error number.
int StartCpuTimer(int tid, int signal, uint64_t first_ns, uint64_t interval_ns) CALLSPAN_LOCKED;
void StopCpuTimer(int timer) CALLSPAN_LOCKED;

// Whether the kernel is too old for CONFIG_POSIX_CPU_TIMERS_TASK_WORK. Its timers then fire inside
// system calls too, and a sleep may end early.
bool CpuTimersInterruptSleeps();

// The length of the kernel's tick.
uint64_t KernelTickNs();

// A thread's time in the kernel, as counted at the ticks.
uint64_t TickedSystemNs(int tid);

// A perf event that fires after each interval of a thread's CPU time, if the thread is then in user
// code. Its signals queue up, and the kernel sends a deadly SIGIO once the queue is full. So it is
// spent after a bounded number of them, and opened again only by a thread that has taken them all.
class TaskClock {
 public:
  // For the calling thread, which is `tid`. False if that is unsafe, or the kernel refuses.
  bool Open(int tid, int signal, uint64_t interval_ns) CALLSPAN_LOCKED;
  void Close();
  bool is_open() const { return mapping_ != nullptr; }

 private:
  void* mapping_ = nullptr;  // It keeps the event alive without a descriptor.
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_SAMPLER_SAMPLE_CLOCKS_H_
