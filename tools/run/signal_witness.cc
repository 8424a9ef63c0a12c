// SPDX-License-Identifier: Apache-2.0
#include "tools/run/signal_witness.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <iterator>
#include <string>

#include "tools/recording/proc_files.h"
#include "tools/run/inherited_files.h"
#include "tools/run/signal_set.h"

namespace callspan {
namespace {

// A request is one of these, or the number of a signal to report on.
constexpr int kWatch = -1;
constexpr int kEndWatch = -2;

constexpr pid_t kNoSender = -1;
constexpr int kPollMs = 50;

bool BecomesReadable(int socket, int milliseconds) {
  pollfd wanted = {socket, POLLIN, 0};
  return poll(&wanted, 1, milliseconds) != 0;
}

// The kernel signals a group's newest member first, so the witness has a signal before `run` does.
// A service manager ends its processes one by one, in any order, and is given a moment for that.
pid_t TakeSender(int signal) {
  const bool ends = signal == SIGTERM || signal == SIGINT || signal == SIGQUIT || signal == SIGHUP;
  const timespec patience = {0, ends ? 20'000'000 : 0};
  const sigset_t only = SetOf(signal);
  siginfo_t info;
  return sigtimedwait(&only, &info, &patience) == signal ? info.si_pid : kNoSender;
}

// Whoever signals `callspan run` by its name or command line must not hit the witness as well.
void TakeOwnName() {
  constexpr char kName[] = "signal-witness";
  prctl(PR_SET_NAME, kName);
  std::ifstream words("/proc/self/cmdline");
  const size_t size = std::string(std::istreambuf_iterator<char>(words), {}).size();
  if (size > 0) std::strncpy(program_invocation_name, kName, size - 1);
}

bool IsStopped(pid_t program) {
  const std::string state = StatusField(program, "State");
  return state.starts_with('T') || state.starts_with('t');
}

[[noreturn]] void Serve(int socket, pid_t run, pid_t program) {
  TakeOwnName();
  for (const int descriptor : OpenDescriptors(getpid())) {
    if (descriptor != socket) close(descriptor);
  }
  // `run` starts the program on this sign.
  send(socket, &kNoSender, sizeof(kNoSender), MSG_NOSIGNAL);
  for (int request = 0; recv(socket, &request, sizeof(request), 0) == sizeof(request);) {
    if (request > 0) {
      const pid_t sender = TakeSender(request);
      send(socket, &sender, sizeof(sender), MSG_NOSIGNAL);
    }
    while (request == kWatch && !BecomesReadable(socket, kPollMs)) {
      if (!IsStopped(program)) kill(run, SIGCONT);
    }
  }
  // `run` ends the witness before it exits, so it has got the one signal that it cannot pass on.
  kill(program, SIGKILL);
  _exit(0);
}

std::optional<pid_t> Answer(int socket, pid_t witness) {
  // A SIGSTOP to the group may have been followed by a SIGCONT to `run` alone.
  while (!BecomesReadable(socket, kPollMs)) {
    if (IsStopped(witness)) kill(witness, SIGCONT);
  }
  pid_t sender = kNoSender;
  if (recv(socket, &sender, sizeof(sender), 0) != sizeof(sender)) return std::nullopt;
  return sender;
}

}  // namespace

SignalWitness::SignalWitness(pid_t program) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) return;
  const pid_t run = getpid();
  pid_ = fork();
  if (pid_ == 0) {
    close(ends[0]);
    Serve(ends[1], run, program);
  }
  close(ends[1]);
  socket_ = ends[0];
  Answer(socket_, pid_);
}

SignalWitness::~SignalWitness() {
  // Someone else may have killed the witness, whose pid is then no longer this process's to use.
  if (pid_ > 0 && waitpid(pid_, nullptr, WNOHANG) == 0) {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
  close(socket_);
}

std::optional<bool> SignalWitness::AlsoGot(const siginfo_t& info) const {
  if (send(socket_, &info.si_signo, sizeof(info.si_signo), MSG_NOSIGNAL) < 0) return std::nullopt;
  const std::optional<pid_t> sender = Answer(socket_, pid_);
  return sender ? std::optional(*sender == info.si_pid) : std::nullopt;
}

void SignalWitness::WatchStoppedProgram(bool on) const {
  send(socket_, on ? &kWatch : &kEndWatch, sizeof(kWatch), MSG_NOSIGNAL);
}

}  // namespace callspan
