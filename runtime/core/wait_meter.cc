// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/wait_meter.h"

#include <sys/resource.h>

#include "runtime/os/proc_files.h"
#include "runtime/os/syscalls.h"
#include "runtime/process/thread_variables.h"

namespace callspan::runtime {

WaitMeter::Switches WaitMeter::OwnSwitches() {
  rusage usage{};
  Syscall(SYS_getrusage, RUSAGE_THREAD, &usage);
  return {static_cast<uint64_t>(usage.ru_nvcsw), static_cast<uint64_t>(usage.ru_nivcsw)};
}

// Returns the wait since the last reading. A child of vfork cannot read its parent's clock, and
// changes nothing.
uint64_t WaitMeter::AdvanceClocks(int tid) {
  // A shorter difference between the clocks is the time that it takes to read them.
  constexpr uint64_t kShortestWaitNs = 1500;
  const uint64_t cpu_ns = ReadClockNs(ThreadCpuClock(tid));
  if (cpu_ns == 0) return 0;
  const uint64_t wall_ns = MonotonicNs();
  const uint64_t wait_ns = Excess(wall_ns - wall_ns_, cpu_ns - cpu_ns_);
  wall_ns_ = wall_ns;
  cpu_ns_ = cpu_ns;
  return wait_ns < kShortestWaitNs ? 0 : wait_ns;
}

// Waits from before the last event are forgotten. They were too short to be seen as gaps, and must
// not pile up, to be charged to some later call.
void WaitMeter::Add(uint64_t wait_ns, bool blocked) {
  const uint64_t gap_ticks = Excess(ReadTicks(), local.last_ticks);
  const bool is_gap =
      gap_ticks >= state.short_gap_ticks || state.options.cpu_time == format::CpuTime::kExact;
  found_.ns = Min(found_.ns + wait_ns, is_gap ? TicksToNs(gap_ticks) : 0);
  found_.preempted_ns = Min(found_.preempted_ns + (blocked ? 0 : wait_ns), found_.ns);
}

void WaitMeter::Read(int tid) {
  if (wall_ns_ == 0) {
    *this = Restarted(tid);
    return;
  }
  const uint64_t wait_ns = AdvanceClocks(tid);
  const uint64_t voluntary = switches_.voluntary;
  if (wait_ns != 0) switches_ = OwnSwitches();
  const bool blocked = switches_.voluntary != voluntary;
  if (blocked) blocked_wall_ns_ = wall_ns_;
  Add(wait_ns, blocked);
}

uint64_t WaitMeter::ReadAfterOwnWork(int tid) {
  const uint64_t wait_ns = AdvanceClocks(tid);
  if (wait_ns != 0) switches_ = OwnSwitches();
  Add(wait_ns, false);
  return wait_ns;
}

Waits WaitMeter::Take() {
  const Waits found = found_;
  found_ = {};
  return found;
}

bool WaitMeter::HasSwitched() const { return OwnSwitches() != switches_; }

bool WaitMeter::HasBlockedAgain() const {
  return found_.ns != 0 || (wall_ns_ - blocked_wall_ns_ < kNsPerSecond &&
                            OwnSwitches().voluntary != switches_.voluntary);
}

Waits WaitMeter::Peek(int tid) const {
  WaitMeter later = *this;
  const uint64_t wait_ns = later.AdvanceClocks(tid);
  // Most threads that have hardly run are blocked, and reading /proc for each would take long.
  const bool never_blocked = wait_ns != 0 &&
                             later.cpu_ns_ - cpu_ns_ >= TicksToNs(state.gap_ticks) &&
                             ReadThreadCounts(tid).voluntary_switches == switches_.voluntary;
  return {later.found_.ns + wait_ns, later.found_.preempted_ns + (never_blocked ? wait_ns : 0)};
}

WaitMeter WaitMeter::Restarted(int tid) const {
  WaitMeter meter = *this;
  meter.found_ = {};
  meter.AdvanceClocks(tid);
  if (tid == ThreadId()) meter.switches_ = OwnSwitches();
  return meter;
}

}  // namespace callspan::runtime
