// SPDX-License-Identifier: Apache-2.0
#include "tools/run/launch.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <optional>

#include "tools/process/process.h"
#include "tools/run/inherited_files.h"
#include "tools/run/signal_set.h"
#include "tools/run/signal_witness.h"

namespace callspan {
namespace {

constexpr timespec kNoWait = {};

// Has the signal take its default action on this process.
void Suffer(int signal) {
  const sigset_t only = SetOf(signal);
  sigset_t before;
  ::signal(signal, SIG_DFL);
  raise(signal);
  sigprocmask(SIG_UNBLOCK, &only, &before);
  sigprocmask(SIG_SETMASK, &before, nullptr);
}

// Stands in for the program towards whoever started `callspan run`: gets its signals, and stops
// when it stops. All signals must be blocked.
class StandIn {
 public:
  explicit StandIn(pid_t program) : program_(program), witness_(program) {}

  Ending AwaitEnd(const sigset_t& blocked, DeathWatch* deaths) const {
    constexpr timespec kCheckInterval = {0, 100'000'000};
    ErrorStreamWatch errors(program_);
    if (deaths != nullptr) deaths->Start();
    while (true) {
      siginfo_t info;
      const int signal = sigtimedwait(&blocked, &info, errors.active() ? &kCheckInterval : nullptr);
      const bool may_be_the_end =
          signal == SIGINT || signal == SIGTERM || (signal == SIGCHLD && info.si_pid == program_);
      if (deaths != nullptr && may_be_the_end) deaths->LookAtChild(program_);
      if (signal == SIGCHLD) {
        if (const std::optional<Ending> ending = FollowChildren()) return *ending;
      } else if (signal > 0) {
        PassOn(info);
      } else if (errno == EAGAIN) {
        errors.Check();
      }
    }
  }

 private:
  std::optional<Ending> FollowChildren() const {
    int status = 0;
    for (pid_t pid = 0; (pid = waitpid(-1, &status, WNOHANG | WUNTRACED)) > 0;) {
      if (pid != program_) continue;
      if (WIFEXITED(status)) return Ending{.exit_code = WEXITSTATUS(status)};
      if (WIFSIGNALED(status)) {
        return Ending{.exit_code = 128 + WTERMSIG(status), .signal = WTERMSIG(status)};
      }
      StopLikeProgram(WSTOPSIG(status));
    }
    return std::nullopt;
  }

  // A shell waits for this process to stop, not for the program.
  void StopLikeProgram(int signal) const {
    sigset_t pending;
    sigpending(&pending);
    // Stopping would discard a SIGCONT that is yet to be passed on.
    if (sigismember(&pending, SIGCONT) != 0) return;
    witness_.WatchStoppedProgram(true);
    Suffer(signal);
    witness_.WatchStoppedProgram(false);
  }

  void PassOn(const siginfo_t& info) const {
    const int signal = info.si_signo;
    if (info.si_code == SI_USER && info.si_pid == witness_.pid()) return;
    // A queued signal has one receiver.
    const bool queued = info.si_code == SI_QUEUE;
    const std::optional<bool> widespread = queued ? false : witness_.AlsoGot(info);
    pid_t receiver = program_;
    if (info.si_pid == program_) {
      // The program means its parent, as a server does that reports that it is ready.
      receiver = getppid();
      if (widespread.value_or(true) || receiver <= 1) return;
    } else if (widespread.value_or(info.si_code == SI_KERNEL) && getpgid(program_) == getpgrp()) {
      DiscardRepeats(signal);
      return;
    }
    queued ? sigqueue(receiver, signal, info.si_value) : kill(receiver, signal);
  }

  // Standard signals that come in a burst merge, and not alike here and in the witness.
  void DiscardRepeats(int signal) const {
    const sigset_t only = SetOf(signal);
    siginfo_t info;
    while (signal < SIGRTMIN && sigtimedwait(&only, &info, &kNoWait) > 0) witness_.AlsoGot(info);
  }

  const pid_t program_;
  const SignalWitness witness_;
};

// Collects the children that have ended.
bool AnyChildRemains() {
  pid_t pid = 0;
  while ((pid = waitpid(-1, nullptr, WNOHANG)) > 0) {
  }
  return pid == 0;
}

void DiscardPending(const sigset_t& blocked) {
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

absl::StatusOr<Ending> Launch(const Words& command, const std::function<void()>& before_start,
                              DeathWatch* deaths) {
  int errors[2];
  int gate[2];
  if (pipe2(errors, O_CLOEXEC) != 0 || pipe2(gate, O_CLOEXEC) != 0) {
    return SystemError("run", command[0]);
  }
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
    // The program starts once the stand-in is ready for its signals.
    close(gate[1]);
    if (char unused = 0; read(gate[0], &unused, 1) < 0) _exit(kExitOwnFailure);
    signal(SIGCHLD, inherited_handler);
    sigprocmask(SIG_SETMASK, &inherited_mask, nullptr);
    Exec(command);
    const int error = errno;
    _exit(write(errors[1], &error, sizeof(error)) < 0 ? kExitOwnFailure : kExitCannotRun);
  }
  close(errors[1]);
  close(gate[0]);
  std::optional<StandIn> stand_in(std::in_place, program);
  ReleaseInheritedFiles();
  before_start();
  close(gate[1]);
  int error = 0;
  const bool failed = read(errors[0], &error, sizeof(error)) == sizeof(error);
  close(errors[0]);
  Ending ending = stand_in->AwaitEnd(all, deaths);
  stand_in.reset();
  ending.descendants_remain = AnyChildRemains();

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
    Suffer(ending.signal);
  }
  return ending.exit_code;
}

}  // namespace callspan
