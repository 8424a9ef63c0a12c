// SPDX-License-Identifier: Apache-2.0
// Charging wall time and waiting to nodes. A thread can have been off the CPU for long only if two
// of its events are far apart, so the CPU clock is read only after such a gap. For the owning
// thread, with signals blocked.
#ifndef CALLSPAN_RUNTIME_CORE_TIME_KEEPING_H_
#define CALLSPAN_RUNTIME_CORE_TIME_KEEPING_H_

#include <stdint.h>

#include "runtime/process/process_state.h"

namespace callspan::runtime {

struct Thread;

// Charges the time since the thread's last event, up to now or the limit, to the cursor.
void ChargeTime(Thread& thread, uint64_t limit_ticks = UINT64_MAX);

// Whether a gap that has just ended needs ChargeTime. Signals may be unblocked.
bool MayHaveWaited(uint64_t gap_ticks);

// The ticks that the runtime has worked since then, less any for which the thread was off the CPU.
uint64_t BusyTicksSince(Thread& thread, uint64_t start_ticks);

// A scope in which the runtime may wait for its lock or its file, in the middle of a gap. That must
// not show as the program's blocking. Begin it before taking the lock: the kernel may preempt the
// thread as this reads the CPU clock, and is then unlikely to do so again soon.
class OwnWork {
 public:
  OwnWork();
  ~OwnWork();
  OwnWork(const OwnWork&) = delete;
  OwnWork& operator=(const OwnWork&) = delete;

 private:
  Thread* thread_;
  uint64_t start_ticks_;
};

// Updates the thread's record, and sets the time of its next poll.
void PollThread(Thread& thread);

// Charges the time of the threads that are in one long call, up to `until_ticks`, as they would at
// their next event.
void ChargeOtherThreads(uint64_t until_ticks) CALLSPAN_LOCKED;

// Reads every thread's clocks, since a thread may notice the restart much later.
void MarkClocksAtRestart() CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_TIME_KEEPING_H_
