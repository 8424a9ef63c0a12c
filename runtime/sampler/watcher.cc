// SPDX-License-Identifier: Apache-2.0
#include "runtime/sampler/watcher.h"

#include <linux/capability.h>
#include <sched.h>
#include <sys/prctl.h>

#include "runtime/core/recording.h"
#include "runtime/os/clocks.h"
#include "runtime/os/clone_thread.h"
#include "runtime/os/syscalls.h"

namespace callspan::runtime {
namespace {

// How often the watcher compares its privileges with the program's. It looks at the threads as
// often, or at each sample interval if that is shorter.
constexpr uint64_t kLongestPeriodNs = 10 * kNsPerMs;

constexpr size_t kStackBytes = 128 << 10;
constexpr size_t kControlBlockBytes = 4 << 10;

// A filter may kill at capset. Under one, the thread keeps what its parent has, for as long as its
// parent does.
void DropCapabilities() {
  if (Syscall(SYS_prctl, PR_GET_SECCOMP) != 0) return;
  __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
  const __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {};
  Syscall(SYS_capset, &header, none);
}

}  // namespace

void Watcher::Start(void (*run)()) {
  if (tid() != 0 || MonotonicNs() < next_start_ns_) return;
  AddUnwatchedTime();
  peer_ = ThreadId();
  privileges_ = ReadPrivileges(peer_, status_, sizeof(status_));
  if (privileges_ == 0 || !Clone(run)) WarnOfNoWatcher();
}

bool Watcher::Clone(void (*run)()) {
  // The core expects its thread-local state at the same distance from every thread pointer.
  const intptr_t distance = reinterpret_cast<uintptr_t>(&local) - ThreadPointer();
  const size_t reach = RoundUp(Max(distance, -distance) + kControlBlockBytes, kMaxPageSize);
  if (memory_ == nullptr) memory_ = static_cast<char*>(MapPages(kStackBytes + 2 * reach));
  if (memory_ == nullptr) return false;
  char* thread_pointer = memory_ + kStackBytes + reach;
  *reinterpret_cast<char**>(thread_pointer) = thread_pointer;
  *reinterpret_cast<ThreadVariables*>(thread_pointer + distance) = ThreadVariables{};
  // It inherits the caller's mask, so it never takes a signal.
  constexpr unsigned long kFlags = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND |
                                   CLONE_THREAD | CLONE_SYSVSEM | CLONE_SETTLS |
                                   CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID;
  return !Failed(CloneThread(kFlags, memory_ + kStackBytes, thread_pointer, &tid_, run));
}

void Watcher::WarnOfNoWatcher() {
  next_start_ns_ = MonotonicNs() + kNsPerSecond;
  if (has_warned_) return;
  has_warned_ = true;
  recording().records.StoreWarning(
      "no_sampler_thread",
      "the sampler could not start its thread (it needs /proc, room under the limit on processes, "
      "and before Linux 5.9 the right to call unshare): blocked time is [unsampled]");
}

void Watcher::AddUnwatchedTime() {
  if (tid() != 0) return;
  for (SampledThread* thread : threads_.all()) waits_.AddUnwatchedTime(*thread);
}

bool Watcher::LeaveDescriptorTable() {
  const MutexLock lock(live.mutex);
  if (recording().file.descriptor().MoveToOwnTable()) return true;
  WarnOfNoWatcher();
  return false;
}

bool Watcher::ProgramHasItsPrivileges() {
  if (ReadPrivileges(peer_, status_, sizeof(status_)) == privileges_) return true;
  // An open directory would outlast a chroot, so it is not kept.
  list_.Rewind();
  do {
    peer_ = list_.Next();
  } while (peer_ != 0 &&
           (peer_ == tid() || ReadPrivileges(peer_, status_, sizeof(status_)) != privileges_));
  list_.Close();
  return peer_ != 0;
}

void Watcher::FindNewThreads() {
  const uint64_t count = CountThreads();
  const MutexLock lock(live.mutex);
  uint64_t known = 1;
  for (const SampledThread* thread : threads_.all()) known += thread->tid != 0 ? 1 : 0;
  if (count == known) return;
  search_.AddListed(list_, tid(), true);
  list_.Close();
}

// However many threads there are, it takes at most a twentieth of a processor.
uint64_t Watcher::NextPeriodNs() {
  constexpr uint64_t kLeastRest = 20;
  const uint64_t cpu_ns = ReadClockNs(CLOCK_THREAD_CPUTIME_ID);
  const uint64_t cost_ns = cpu_ns - cpu_ns_;
  cpu_ns_ = cpu_ns;
  round_cost_ns_ = (7 * round_cost_ns_ + cost_ns) / 8;
  const MutexLock lock(live.mutex);
  threads_.Waive(cost_ns);
  const uint64_t wanted_ns =
      IsRecording() ? Min(kLongestPeriodNs, state.options.sample_interval_ns) : kLongestPeriodNs;
  return Max(wanted_ns, kLeastRest * round_cost_ns_);
}

// Varied, so that it cannot fall into step with a program that sleeps in a loop.
void Watcher::SleepAbout(uint64_t period_ns) {
  random_ = random_ * 6364136223846793005 + 1442695040888963407;
  SleepNs(period_ns * 3 / 4 + (random_ >> 24) % (period_ns / 2 + 1));
}

void Watcher::Run() {
  DropCapabilities();
  Syscall(SYS_prctl, PR_SET_NAME, "callspan");
  if (!LeaveDescriptorTable()) return;
  waits_.OpenMemory();
  cpu_ns_ = 0;
  uint64_t comparison_ns = 0;
  for (uint64_t period_ns = 0;; SleepAbout(period_ns)) {
    if (const uint64_t now_ns = MonotonicNs(); now_ns >= comparison_ns) {
      if (!ProgramHasItsPrivileges()) break;
      comparison_ns = now_ns + kLongestPeriodNs;
    }
    if (PollIsDue(ReadTicks())) state.callbacks.poll();
    for (size_t i = 0; i < threads_.all().size(); ++i) waits_.LookAt(*threads_.all()[i], period_ns);
    if (IsRecording()) FindNewThreads();
    period_ns = NextPeriodNs();
  }
  // If this is the last thread, its status becomes that of the process.
  Syscall(SYS_exit, ReadExitStatus(state.pid));
}

}  // namespace callspan::runtime
