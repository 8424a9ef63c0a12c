// SPDX-License-Identifier: Apache-2.0
#include "tests/support/subprocess.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <map>
#include <ostream>
#include <system_error>

#include "tests/support/temp_dir.h"

namespace callspan::test {
namespace {

int MemoryFile(std::string_view contents = "") {
  const int fd = memfd_create("stream", MFD_CLOEXEC);
  if (fd < 0 || pwrite(fd, contents.data(), contents.size(), 0) < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot create a memory file");
  }
  // The processes of a tree share it.
  fcntl(fd, F_SETFL, O_APPEND);
  return fd;
}

std::string Contents(int fd) { return ReadFile("/proc/self/fd/" + std::to_string(fd)); }

Strings Environment(const Strings& added) {
  std::map<std::string_view, std::string_view> by_name;
  const auto set = [&](std::string_view entry) {
    by_name[entry.substr(0, entry.find('='))] = entry;
  };
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!std::string_view(*entry).starts_with("CALLSPAN_")) set(*entry);
  }
  for (const std::string& entry : added) set(entry);
  Strings entries;
  for (const auto& [name, entry] : by_name) entries.emplace_back(entry);
  return entries;
}

std::vector<char*> Pointers(const Strings& strings) {
  std::vector<char*> pointers;
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

int Spawn(const Command& command, int out, int err) {
  const int in = MemoryFile(command.input);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
  if (!command.directory.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, command.directory.c_str());
  }
  // A shell that starts the tests in the background leaves some signals ignored.
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

  pid_t pid = 0;
  const std::string& program = command.arguments.at(0);
  const int error =
      posix_spawnp(&pid, program.c_str(), &actions, &attributes, Pointers(command.arguments).data(),
                   Pointers(Environment(command.variables)).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(in);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + program);
  return pid;
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "exit code " << outcome.exit_code << ", signal " << outcome.signal
                << "\nstdout:\n"
                << outcome.out << "\nstderr:\n"
                << outcome.err;
}

Subprocess::Subprocess(const Command& command)
    : timeout_seconds_(command.timeout_seconds),
      out_(MemoryFile()),
      err_(MemoryFile()),
      pid_(Spawn(command, out_, err_)),
      pidfd_(static_cast<int>(syscall(SYS_pidfd_open, pid_, 0))) {}

Subprocess::~Subprocess() {
  if (pid_ != 0) {
    kill(-pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
  for (const int fd : {out_, err_, pidfd_}) close(fd);
}

std::string Subprocess::Output() const { return Contents(out_); }

bool Subprocess::EndsWithin(int milliseconds) const {
  pollfd ended = {.fd = pidfd_, .events = POLLIN, .revents = 0};
  int ready = 0;
  do {
    ready = poll(&ended, 1, milliseconds);
  } while (ready < 0 && errno == EINTR);
  return ready > 0;
}

bool Subprocess::WaitForOutput(std::string_view text) const {
  constexpr int kStepMs = 10;
  const auto printed = [&] { return Output().find(text) != std::string::npos; };
  for (int waited = 0; waited < timeout_seconds_ * 1000 && !printed(); waited += kStepMs) {
    if (EndsWithin(kStepMs)) break;
  }
  return printed();
}

Outcome Subprocess::Wait() {
  const bool timed_out = !EndsWithin(timeout_seconds_ * 1000);
  if (timed_out) kill(-pid_, SIGKILL);
  int status = 0;
  waitpid(pid_, &status, 0);
  Outcome outcome = {.pid = pid_,
                     .exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : -1,
                     .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                     .out = Contents(out_),
                     .err = Contents(err_)};
  pid_ = 0;
  if (timed_out) throw std::runtime_error("timed out; stderr:\n" + outcome.err);
  return outcome;
}

Outcome RunCommand(const Command& command) { return Subprocess(command).Wait(); }

}  // namespace callspan::test
