// SPDX-License-Identifier: Apache-2.0
#include "runtime/sampler/sample_clocks.h"

#include <linux/perf_event.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/utsname.h>

#include "runtime/os/clocks.h"
#include "runtime/os/proc_files.h"
#include "runtime/os/syscalls.h"
#include "runtime/os/text.h"

namespace callspan::runtime {
namespace {

constexpr uint64_t kSignalsPerTaskClock = 1000;

// The queue is shared by all the processes of the user.
uint64_t RoomInSignalQueue() CALLSPAN_LOCKED {
  const char* text = ReadStatusField("\nSigQ:");
  const uint64_t queued = TakeNumber(&text);
  if (*text++ != '/') return 0;
  return Excess(TakeNumber(&text), queued);
}

}  // namespace

int StartCpuTimer(int tid, int signal, uint64_t first_ns, uint64_t interval_ns) {
  sigevent event = {};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = signal;
  event._sigev_un._tid = tid;
  int timer = -1;
  if (const long error = Syscall(SYS_timer_create, ThreadCpuClock(tid), &event, &timer))
    return static_cast<int>(error);
  ++live.cpu_timers;
  const auto to_time = [](uint64_t ns) {
    return timespec{static_cast<time_t>(ns / kNsPerSecond), static_cast<long>(ns % kNsPerSecond)};
  };
  const itimerspec times = {to_time(interval_ns), to_time(first_ns)};
  Syscall(SYS_timer_settime, timer, 0, &times, nullptr);
  return timer;
}

void StopCpuTimer(int timer) {
  if (Syscall(SYS_timer_delete, timer) == 0) --live.cpu_timers;
}

bool CpuTimersInterruptSleeps() {
#ifdef __x86_64__
  constexpr uint64_t kFirstSafeMinor = 9;
#else
  constexpr uint64_t kFirstSafeMinor = 16;
#endif
  utsname system = {};
  Syscall(SYS_uname, &system);
  const char* release = system.release;
  const uint64_t major = TakeNumber(&release);
  ++release;
  return major < 5 || (major == 5 && TakeNumber(&release) < kFirstSafeMinor);
}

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

bool TaskClock::Open(int tid, int signal, uint64_t interval_ns) {
  // A filter may kill at perf_event_open, as systemd's do.
  if (Syscall(SYS_prctl, PR_GET_SECCOMP) != 0 || RoomInSignalQueue() < 4 * kSignalsPerTaskClock)
    return false;
  perf_event_attr event = {};
  event.size = sizeof(event);
  event.type = PERF_TYPE_SOFTWARE;
  event.config = PERF_COUNT_SW_TASK_CLOCK;
  event.sample_period = interval_ns;
  event.disabled = 1;
  event.exclude_kernel = 1;
  event.exclude_hv = 1;
  const long descriptor = Syscall(SYS_perf_event_open, &event, tid, -1, -1, PERF_FLAG_FD_CLOEXEC);
  if (descriptor < 0) return false;
  const f_owner_ex owner = {F_OWNER_TID, tid};
  long result = Syscall(SYS_fcntl, descriptor, F_SETSIG, signal);
  if (result == 0) result = Syscall(SYS_fcntl, descriptor, F_SETOWN_EX, &owner);
  if (result == 0) result = Syscall(SYS_fcntl, descriptor, F_SETFL, O_ASYNC);
  if (result == 0)
    result = Syscall(SYS_ioctl, descriptor, PERF_EVENT_IOC_REFRESH, kSignalsPerTaskClock);
  if (result == 0)
    result = Syscall(SYS_mmap, nullptr, getauxval(AT_PAGESZ), PROT_READ, MAP_SHARED, descriptor, 0);
  CloseFile(static_cast<int>(descriptor));
  if (!Failed(result)) mapping_ = reinterpret_cast<void*>(result);
  return is_open();
}

void TaskClock::Close() {
  if (is_open()) UnmapPages(mapping_, getauxval(AT_PAGESZ));
  mapping_ = nullptr;
}

}  // namespace callspan::runtime
