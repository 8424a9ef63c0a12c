// SPDX-License-Identifier: Apache-2.0
#include "runtime/sampler/sampler_thread.h"

#include <sched.h>
#include <sys/prctl.h>

#include "runtime/core/recording.h"
#include "runtime/os/clocks.h"
#include "runtime/os/proc_files.h"
#include "runtime/os/syscalls.h"
#include "runtime/sampler/sample_handler.h"
#include "runtime/sampler/sampled_threads.h"
#include "runtime/sampler/task_files.h"
#include "runtime/sampler/thread_looks.h"
#include "runtime/unwind/machine.h"

namespace callspan::runtime {
namespace {

constexpr uint64_t kUsualPeriodNs = 10 * kNsPerMs;
constexpr uint64_t kCountingPeriodNs = 5 * kNsPerMs;
// For a while after it has found a thread that did not announce itself.
constexpr uint64_t kAlertPeriodNs = kNsPerMs;
constexpr uint64_t kAlertNs = 100 * kNsPerMs;
constexpr uint64_t kHousekeepingPeriodNs = 100 * kNsPerMs;

constexpr size_t kStackBytes = 128 << 10;
constexpr size_t kControlBlockBytes = 4 << 10;

struct Watcher {
  bool started;
  uint32_t tid;  // Cleared by the kernel when it ends.
  uintptr_t thread_pointer;
  uint32_t listed_epoch;
  uint64_t alert_until_ns;
  uint64_t housekeeping_ns;
  uint64_t cpu_ns;
  uint64_t round_cost_ns;
  uint64_t random;
  int newest_tid;  // For Housekeep.
};
constinit Watcher watcher = {};

bool IsOwnId(int tid) { return static_cast<uint32_t>(tid) == watcher.tid; }

bool LeaveDescriptorTable() {
  const MutexLock lock(live.mutex);
  return recording().file.descriptor().MoveToOwnTable();
}

void FindNewThreads() {
  const uint32_t epoch = LoadShared(live.epoch);
  uint64_t known = 1;
  for (size_t i = 0; i < SampledThreads().size(); ++i) {
    if (LoadShared(SampledThreads()[i]->tid) != 0) ++known;
  }
  if (watcher.listed_epoch == epoch && CountThreads() == known) return;
  ForEachThreadId([](int tid) {
    const MutexLock lock(live.mutex);
    if (IsOwnId(tid) || !IsRecording() || FindSampledThread(tid) != nullptr) return;
    // /proc may be that of another pid namespace.
    if (ThreadIsGone(state.pid, tid)) return;
    const bool is_new = watcher.listed_epoch == live.epoch;
    if (SampledThread* thread = AddSampledThread(tid, nullptr, is_new)) DescribeThread(*thread);
    watcher.alert_until_ns = MonotonicNs() + kAlertNs;
  });
  watcher.listed_epoch = epoch;
}

// The program must not outlive its last thread, nor keep a privilege that it has dropped.
void Housekeep() {
  watcher.newest_tid = 0;
  ForEachThreadId([](int tid) {
    if (!IsOwnId(tid)) watcher.newest_tid = tid;
  });
  // The list is no proof: it ends early if a thread exits while it is read.
  if (watcher.newest_tid == state.pid && ReadThreadStat(state.pid).state == 'Z' &&
      CountThreads() == 2) {
    Syscall(SYS_exit_group, ReadExitStatus(state.pid));
  }
  if (watcher.newest_tid != 0) AdoptCredentials(watcher.newest_tid);
}

uint64_t WantedPeriodNs(uint64_t now_ns) {
  if (!IsRecording()) return kUsualPeriodNs;
  uint64_t period_ns = SamplesStacks() ? kUsualPeriodNs : kCountingPeriodNs;
  if (now_ns < watcher.alert_until_ns) period_ns = kAlertPeriodNs;
  if (state.options.sample_clock == format::SampleClock::kWall) {
    period_ns = Min(period_ns, state.options.sample_interval_ns);
  }
  return period_ns;
}

// However many threads there are, it takes at most a twentieth of a processor.
uint64_t NextPeriodNs(uint64_t now_ns) {
  constexpr uint64_t kLeastRest = 20;
  const uint64_t cpu_ns = ReadClockNs(CLOCK_THREAD_CPUTIME_ID);
  const uint64_t cost_ns = cpu_ns - watcher.cpu_ns;
  watcher.cpu_ns = cpu_ns;
  watcher.round_cost_ns = (7 * watcher.round_cost_ns + cost_ns) / 8;
  const MutexLock lock(live.mutex);
  WaiveProcessTime(cost_ns);
  return Max(WantedPeriodNs(now_ns), kLeastRest * watcher.round_cost_ns);
}

// Varied, so that it cannot fall into step with a program that sleeps in a loop.
void SleepAbout(uint64_t period_ns) {
  watcher.random = watcher.random * 6364136223846793005 + 1442695040888963407;
  const uint64_t ns = period_ns * 3 / 4 + (watcher.random >> 24) % (period_ns / 2 + 1);
  const timespec time = {static_cast<time_t>(ns / kNsPerSecond),
                         static_cast<long>(ns % kNsPerSecond)};
  Syscall(SYS_nanosleep, &time, nullptr);
}

void WarnOfNoWatcher() {
  const MutexLock lock(live.mutex);
  recording().records.Append(
      format::WarningRecord{.header = {}, .count = 1},
      {"no_sampler_thread",
       "the sampler could not start its thread (it needs Linux 5.9, and room under the "
       "limit on processes): blocked time is not sampled, and some threads may be missed"});
}

void Run() {
  Syscall(SYS_prctl, PR_SET_NAME, "callspan");
  if (!LeaveDescriptorTable()) return WarnOfNoWatcher();
  PrepareToWatch();
  for (uint64_t period_ns = 0;; SleepAbout(period_ns)) {
    if (PollIsDue(ReadTicks())) state.callbacks.poll();
    InstallSampleHandler();
    for (size_t i = 0; i < SampledThreads().size(); ++i) LookAt(*SampledThreads()[i], period_ns);
    if (IsRecording() && SamplesStacks()) FindNewThreads();
    const uint64_t now_ns = MonotonicNs();
    if (now_ns >= watcher.housekeeping_ns) {
      watcher.housekeeping_ns = now_ns + kHousekeepingPeriodNs;
      Housekeep();
    }
    period_ns = NextPeriodNs(now_ns);
  }
}

}  // namespace

void StartWatcher() {
  if (watcher.started) return;
  watcher.started = true;
  // The core expects its thread-local state at the same distance from every thread pointer.
  const intptr_t distance = reinterpret_cast<uintptr_t>(&local) - ThreadPointer();
  const size_t reach = RoundUp(Max(distance, -distance) + kControlBlockBytes, kMaxPageSize);
  char* memory = static_cast<char*>(MapPages(kStackBytes + 2 * reach));
  if (memory == nullptr) return WarnOfNoWatcher();
  char* thread_pointer = memory + kStackBytes + reach;
  *reinterpret_cast<char**>(thread_pointer) = thread_pointer;
  *reinterpret_cast<ThreadVariables*>(thread_pointer + distance) = ThreadVariables{};
  watcher.thread_pointer = reinterpret_cast<uintptr_t>(thread_pointer);
  // It inherits the caller's mask, so it never takes a signal.
  constexpr unsigned long kFlags = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND |
                                   CLONE_THREAD | CLONE_SYSVSEM | CLONE_SETTLS |
                                   CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID;
  if (Failed(CloneThread(kFlags, memory + kStackBytes, thread_pointer, &watcher.tid, Run))) {
    WarnOfNoWatcher();
  }
}

bool WatcherRuns() { return LoadShared(watcher.tid) != 0; }

bool IsWatcher() { return ThreadPointer() == watcher.thread_pointer; }

void ForgetWatcher() { watcher = {}; }

}  // namespace callspan::runtime
