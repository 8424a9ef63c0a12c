// SPDX-License-Identifier: Apache-2.0
#include "tools/run/launch.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

#include "tools/process/process.h"

namespace callspan::driver {
namespace {

bool IsJobStop(int signal) { return signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU; }

// The terminal signals the whole process group, and the program knows what it sent itself.
bool ReachedProgramAlready(const siginfo_t& info, pid_t program) {
  if (info.si_code != SI_KERNEL) return info.si_pid == program;
  const int signal = info.si_signo;
  return signal == SIGINT || signal == SIGQUIT || signal == SIGWINCH || IsJobStop(signal);
}

void RaiseUnblocked(int signal) {
  sigset_t only, before;
  sigemptyset(&only);
  sigaddset(&only, signal);
  raise(signal);
  sigprocmask(SIG_UNBLOCK, &only, &before);
  sigprocmask(SIG_SETMASK, &before, nullptr);
}

// Collects the children that have ended. True if the program is one of them.
bool Reap(pid_t program, Ending& ending) {
  bool program_ended = false;
  int status = 0;
  pid_t pid = 0;
  while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
    if (pid != program) continue;
    program_ended = true;
    ending.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    ending.exit_code = WIFSIGNALED(status) ? 128 + ending.signal : WEXITSTATUS(status);
  }
  ending.descendants_remain = pid == 0;
  return program_ended;
}

Ending ForwardSignalsUntilEnd(pid_t program, const sigset_t& blocked) {
  Ending ending;
  while (true) {
    siginfo_t info;
    const int signal = sigwaitinfo(&blocked, &info);
    if (signal == SIGCHLD && Reap(program, ending)) return ending;
    if (signal == SIGCHLD || signal < 0) continue;
    if (info.si_code == SI_QUEUE) {
      sigqueue(program, signal, info.si_value);
    } else if (!ReachedProgramAlready(info, program)) {
      kill(program, signal);
    }
    // The shell waits for this process to stop, not for the program.
    if (IsJobStop(signal)) RaiseUnblocked(signal);
  }
}

void DiscardPending(const sigset_t& blocked) {
  constexpr timespec kNoWait = {};
  while (sigtimedwait(&blocked, nullptr, &kNoWait) > 0) {
  }
}

Ending FailedStart(const std::string& program, int error) {
  const bool exists = FindProgram(program).has_value();
  std::string reason = std::strerror(error);
  if (error == ENOENT && exists) {
    reason = "its interpreter or loader is missing";
  } else if (error == ENOENT && FindProgram("./" + program)) {
    reason = "it is not on the PATH; did you mean ./" + program + "?";
  }
  return {.exit_code = error == ENOENT ? kExitNotFound : kExitCannotRun,
          .start_error = absl::StrCat("cannot run ", program, ": ", reason)};
}

}  // namespace

absl::StatusOr<Ending> Launch(const Words& command) {
  int errors[2];
  if (pipe2(errors, O_CLOEXEC) != 0) return SystemError("run", command[0]);
  // Orphans become children of this process, which is how it knows that some outlive the program.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  sigset_t all, inherited_mask;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &inherited_mask);
  // If it is ignored, the kernel keeps no exit status.
  const sighandler_t inherited_handler = signal(SIGCHLD, SIG_DFL);

  const pid_t program = fork();
  if (program < 0) return SystemError("run", command[0]);
  if (program == 0) {
    signal(SIGCHLD, inherited_handler);
    sigprocmask(SIG_SETMASK, &inherited_mask, nullptr);
    Exec(command);
    const int error = errno;
    _exit(write(errors[1], &error, sizeof(error)) < 0 ? kExitOwnFailure : kExitCannotRun);
  }
  close(errors[1]);
  int error = 0;
  const bool failed = read(errors[0], &error, sizeof(error)) == sizeof(error);
  close(errors[0]);
  const Ending ending = ForwardSignalsUntilEnd(program, all);

  // From here on an interrupt is meant for this process, but a failed write must only be an error.
  DiscardPending(all);
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  sigprocmask(SIG_SETMASK, &inherited_mask, nullptr);
  return failed ? FailedStart(command[0], error) : ending;
}

int EndLike(const Ending& ending) {
  if (ending.signal != 0) {
    std::fflush(nullptr);
    // A core dump of this process would replace the program's.
    prctl(PR_SET_DUMPABLE, 0);
    signal(ending.signal, SIG_DFL);
    RaiseUnblocked(ending.signal);
  }
  return ending.exit_code;
}

}  // namespace callspan::driver
