// SPDX-License-Identifier: Apache-2.0
#include "tools/live/thread_snapshot.h"

#include <elf.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <future>
#include <optional>

#include "absl/time/clock.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/recording/proc_files.h"
#include "tools/recording/system_calls.h"

namespace callspan {
namespace {

// Frames further out than this change seldom, and are read in place.
constexpr size_t kMostStackBytes = 256 << 10;

void CopyStack(int memory, ThreadSnapshot& snapshot) {
  snapshot.stack.resize(kMostStackBytes);
  const ssize_t size = pread(memory, snapshot.stack.data(), snapshot.stack.size(),
                             static_cast<off_t>(snapshot.registers[kStackPointerRegister]));
  snapshot.stack.resize(std::max<ssize_t>(size, 0));
}

#if defined(__x86_64__)
ThreadSnapshot SnapshotOf(const user_regs_struct& state) {
  ThreadSnapshot snapshot = {.pc = state.rip};
  int number = 0;
  for (const uint64_t value : {state.rax, state.rdx, state.rcx, state.rbx, state.rsi, state.rdi,
                               state.rbp, state.rsp, state.r8, state.r9, state.r10, state.r11,
                               state.r12, state.r13, state.r14, state.r15, state.rip}) {
    snapshot.registers[number++] = value;
  }
  return snapshot;
}

// A running thread may have entered a call such as epoll_wait just as it was stopped. The kernel
// repeats a call that has this result, unless a signal handler runs.
void UndoInterruption(pid_t tid, user_regs_struct state) {
  constexpr int64_t kRestartUnlessHandled = -514;  // ERESTARTNOHAND.
  const auto call = static_cast<int64_t>(state.orig_rax);
  if (call < 0 || call == SYS_close || static_cast<int64_t>(state.rax) != -EINTR) return;
  state.rax = kRestartUnlessHandled;
  ptrace(PTRACE_SETREGS, tid, nullptr, &state);
}
#else
ThreadSnapshot SnapshotOf(const user_regs_struct& state) {
  ThreadSnapshot snapshot = {.pc = state.pc};
  for (int number = 0; number < kStackPointerRegister; ++number)
    snapshot.registers[number] = state.regs[number];
  snapshot.registers[kStackPointerRegister] = state.sp;
  return snapshot;
}

// AArch64 has overwritten the call's first argument by now, so the call cannot be repeated.
void UndoInterruption(pid_t /*tid*/, user_regs_struct /*state*/) {}
#endif

// Returns the status of waitpid.
absl::StatusOr<int> AwaitStop(pid_t tid) {
  const absl::Time deadline = absl::Now() + absl::Seconds(5);
  int status = 0;
  pid_t result = 0;
  while ((result = waitpid(tid, &status, __WALL | WNOHANG)) == 0) {
    if (absl::Now() > deadline) return Error("the thread does not leave the kernel");
    absl::SleepFor(absl::Microseconds(50));
  }
  if (result < 0 || !WIFSTOPPED(status)) return Error("the thread has ended");
  return status;
}

absl::StatusOr<ThreadSnapshot> Trace(uint32_t pid, pid_t tid, int memory) {
  const bool stopped = ProcStat(ProcPath(pid, absl::StrCat("task/", tid, "/stat"))).state() == 'T';
  const std::optional<BlockedThread> blocked = ReadBlockedThread(pid, tid);
  if (!stopped && blocked && blocked->system_call >= 0 && !SurvivesStop(blocked->system_call)) {
    return Error("reading the thread's registers would interrupt its system call");
  }
  if (ptrace(PTRACE_SEIZE, tid, nullptr, nullptr) != 0 ||
      ptrace(PTRACE_INTERRUPT, tid, nullptr, nullptr) != 0) {
    return Error("ptrace is refused (", std::strerror(errno), "), as when a debugger is attached");
  }
  ASSIGN_OR_RETURN(const int status, AwaitStop(tid));
  const bool is_for_signal = status >> 16 != PTRACE_EVENT_STOP;
  user_regs_struct state = {};
  iovec place = {&state, sizeof(state)};
  const bool has_state = ptrace(PTRACE_GETREGSET, tid, uintptr_t{NT_PRSTATUS}, &place) == 0 &&
                         place.iov_len == sizeof(state);
  ThreadSnapshot snapshot = SnapshotOf(state);
  if (has_state) CopyStack(memory, snapshot);
  if (has_state && !is_for_signal && WSTOPSIG(status) == SIGTRAP) UndoInterruption(tid, state);
  ptrace(PTRACE_DETACH, tid, nullptr, static_cast<uintptr_t>(is_for_signal ? WSTOPSIG(status) : 0));
  if (!has_state) return Error("the thread's registers cannot be read");
  return snapshot;
}

}  // namespace

absl::StatusOr<ThreadSnapshot> SnapshotOfBlockedThread(uint32_t pid, uint32_t tid, int memory) {
  const std::string switches = StatusField(tid, "voluntary_ctxt_switches");
  if (const std::optional<BlockedThread> blocked = ReadBlockedThread(pid, tid)) {
    ThreadSnapshot snapshot = {blocked->pc, {{kStackPointerRegister, blocked->stack_pointer}}};
    CopyStack(memory, snapshot);
    if (ReadBlockedThread(pid, tid) == blocked &&
        StatusField(tid, "voluntary_ctxt_switches") == switches)
      return snapshot;
  }
  return Error("the thread is running");
}

absl::StatusOr<ThreadSnapshot> SnapshotByStopping(uint32_t pid, uint32_t tid, int memory) {
  // A tracee that has not stopped is let go only by the end of the thread that traces it.
  return std::async(std::launch::async, Trace, pid, static_cast<pid_t>(tid), memory).get();
}

}  // namespace callspan
