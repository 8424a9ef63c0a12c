// SPDX-License-Identifier: Apache-2.0
// Measures how long a thread has been off the CPU since its last event, and why. The kernel gives
// only the CPU time and the number of context switches, so the wait between two readings is blocked
// if any switch in it was voluntary, and otherwise preempted. Each further reading within a gap
// therefore keeps one short sleep from claiming all the gap's preemptions.
#ifndef CALLSPAN_RUNTIME_CORE_WAIT_METER_H_
#define CALLSPAN_RUNTIME_CORE_WAIT_METER_H_

#include <stdint.h>

#include "runtime/process/process_state.h"

namespace callspan::runtime {

struct Waits {
  uint64_t ns;
  uint64_t preempted_ns;  // A part of `ns`.
};

// Begins as zeros. Unless it says otherwise, all of it is for the thread `tid`, with signals
// blocked.
class WaitMeter {
 public:
  void Read(int tid);
  // The same after the runtime's own work, and returns the wait since the last reading. The program
  // was ready to run meanwhile, so a wait for the runtime's lock or file counts as preempted.
  uint64_t ReadAfterOwnWork(int tid);
  // What the readings have found since the last time.
  Waits Take();

  // These two are cheaper than a reading, and do not make the kernel end a spent time slice early,
  // as reading the CPU clock does.
  bool HasSwitched() const;
  // Asks the kernel only if the thread has blocked within the last second. Signals may be
  // unblocked.
  bool HasBlockedAgain() const;

  // For any thread: what Read and Take would give now.
  Waits Peek(int tid) const CALLSPAN_LOCKED;
  // For any thread: a meter that begins now.
  WaitMeter Restarted(int tid) const;

 private:
  struct Switches {
    bool operator==(const Switches&) const = default;

    uint64_t voluntary;
    uint64_t forced;
  };

  static Switches OwnSwitches();
  uint64_t AdvanceClocks(int tid);
  void Add(uint64_t wait_ns, bool blocked);

  // At the last reading.
  uint64_t wall_ns_;
  uint64_t cpu_ns_;
  Switches switches_;
  uint64_t blocked_wall_ns_;  // Of the last reading that found a voluntary switch.
  Waits found_;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_WAIT_METER_H_
