// SPDX-License-Identifier: Apache-2.0
#include "runtime/sampler/sample_signal.h"

#include <linux/perf_event.h>
#include <signal.h>
#include <sys/resource.h>

#include "runtime/os/clocks.h"
#include "runtime/os/syscalls.h"
#include "runtime/unwind/machine.h"

namespace callspan::runtime {
namespace {

constexpr int kSampleSignal = 33;

// The task clock's signals queue up, and the kernel sends a deadly SIGIO if the queue is full.
constexpr uint64_t kMinSignalQueue = 2048;

using Action = void(int, siginfo_t*, void*);

// The kernel's struct sigaction.
struct KernelAction {
  Action* action;
  unsigned long flags;
  SignalReturn* restorer;
  uint64_t mask;
};

constinit SampleHandler* sample_handler = nullptr;
constinit Action* displaced_action = nullptr;

void OnSignal(int signal, siginfo_t* info, void* context) {
  if (info->si_code == SI_TIMER || info->si_code == POLL_IN) {
    sample_handler(info->si_code == SI_TIMER ? SignalSource::kCpuTimer : SignalSource::kTaskClock,
                   context);
  } else if (Action* action = LoadShared(displaced_action)) {
    action(signal, info, context);
  }
}

void KeepDisplaced(const KernelAction& found) {
  if (found.action != OnSignal && (found.flags & SA_SIGINFO) != 0) {
    Publish(displaced_action, found.action);
  }
}

}  // namespace

void ClaimSampleSignal(SampleHandler* handler) {
  constexpr unsigned long kHasRestorer = 0x04000000;
  KernelAction found = {};
  Syscall(SYS_rt_sigaction, kSampleSignal, nullptr, &found, sizeof(found.mask));
  if (found.action == OnSignal) return;
  Publish(sample_handler, handler);
  KeepDisplaced(found);
  KernelAction ours = {OnSignal, SA_SIGINFO | SA_RESTART | SA_ONSTACK, SignalReturnCode(),
                       ~uint64_t{0}};
  if (ours.restorer != nullptr) ours.flags |= kHasRestorer;
  Syscall(SYS_rt_sigaction, kSampleSignal, &ours, &found, sizeof(found.mask));
  KeepDisplaced(found);
}

int StartCpuTimer(int tid, uint64_t first_ns, uint64_t interval_ns) {
  sigevent event = {};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = kSampleSignal;
  event._sigev_un._tid = tid;
  int timer = -1;
  if (Syscall(SYS_timer_create, ThreadCpuClock(tid), &event, &timer) != 0) return -1;
  const auto to_time = [](uint64_t ns) {
    return timespec{static_cast<time_t>(ns / kNsPerSecond), static_cast<long>(ns % kNsPerSecond)};
  };
  const itimerspec times = {to_time(interval_ns), to_time(first_ns)};
  Syscall(SYS_timer_settime, timer, 0, &times, nullptr);
  return timer;
}

void StopCpuTimer(int timer) { Syscall(SYS_timer_delete, timer); }

uint64_t KernelTickNs() {
  timespec resolution = {};
  Syscall(SYS_clock_getres, CLOCK_MONOTONIC_COARSE, &resolution);
  return resolution.tv_nsec;
}

uint64_t TickedSystemNs(int tid) {
  // The low bits of a CPU clock choose the kernel's CPUCLOCK_PROF (0) or CPUCLOCK_VIRT (1).
  const clockid_t user_and_system = ThreadCpuClock(tid) & ~3;
  const uint64_t user_ns = ReadClockNs(user_and_system | 1);
  return Excess(ReadClockNs(user_and_system), user_ns);
}

int OpenTaskClock(int tid, uint64_t interval_ns) {
  if (SoftLimit(RLIMIT_SIGPENDING) < kMinSignalQueue) return -EAGAIN;
  perf_event_attr event = {};
  event.size = sizeof(event);
  event.type = PERF_TYPE_SOFTWARE;
  event.config = PERF_COUNT_SW_TASK_CLOCK;
  event.sample_period = interval_ns;
  event.exclude_kernel = 1;
  event.exclude_hv = 1;
  const long descriptor = Syscall(SYS_perf_event_open, &event, tid, -1, -1, PERF_FLAG_FD_CLOEXEC);
  if (descriptor < 0) return static_cast<int>(descriptor);
  const f_owner_ex owner = {F_OWNER_TID, tid};
  long result = Syscall(SYS_fcntl, descriptor, F_SETSIG, kSampleSignal);
  if (result == 0) result = Syscall(SYS_fcntl, descriptor, F_SETOWN_EX, &owner);
  if (result == 0) result = Syscall(SYS_fcntl, descriptor, F_SETFL, O_ASYNC);
  if (result != 0) CloseFile(static_cast<int>(descriptor));
  return static_cast<int>(result == 0 ? descriptor : result);
}

}  // namespace callspan::runtime
