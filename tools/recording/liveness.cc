// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/liveness.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <set>
#include <vector>

#include "tools/base/text.h"
#include "tools/recording/proc_files.h"

namespace callspan {
namespace {

// The errno with which a lock on the file is refused, or zero.
int LockError(const std::string& path) {
  // Merely opening a device or a pipe can disturb it.
  std::error_code absent;
  if (!std::filesystem::is_regular_file(path, absent)) return 0;
  const int fd = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (fd < 0) return 0;
  const int error = flock(fd, LOCK_SH | LOCK_NB) != 0 ? errno : 0;
  close(fd);
  return error;
}

// A pid namespace changes the pid that a process has here, and a time namespace its birth. So the
// process is told from its forks among those that have the file mapped.
bool RunsInNamespace(const format::Process& header, const std::string& path) {
  std::error_code vanished;
  const std::string name = std::filesystem::canonical(path, vanished).filename();
  bool may_be_a_fork = false;
  for (const uint32_t pid : NumberedEntries("/proc")) {
    const auto files = SharedFiles(pid);
    const bool maps_it = files && std::ranges::count(*files, name, BaseName) != 0;
    if (files && !maps_it) continue;
    if (InnerPid(pid) == header.pid && (maps_it || IsAliveSince(pid, header.birth))) return true;
    may_be_a_fork = true;
  }
  // Whoever holds the lock is then out of sight, as in another container.
  return !may_be_a_fork && IsLocked(path);
}

bool Maps(uint32_t pid, const std::string& path) {
  const auto is_the_file = [&](const std::string& mapped) {
    std::error_code absent;
    return std::filesystem::equivalent(mapped, path, absent) ||
           std::filesystem::equivalent(ProcPath(pid, "root") + mapped, path, absent);
  };
  return std::ranges::any_of(SharedFiles(pid).value_or(std::set<std::string>()), is_the_file);
}

}  // namespace

bool IsAliveSince(uint32_t pid, uint64_t birth) {
  const ProcStat stat(ProcPath(pid, "stat"));
  const bool only_zombie_left = stat.state() == 'Z' && stat.Field(ProcStat::kThreads) == 1;
  return stat.state() != '\0' && stat.Field(ProcStat::kBirth) == birth && !only_zombie_left;
}

bool MayBeInUse(const std::string& path) { return LockError(path) != 0; }

bool IsLocked(const std::string& path) { return LockError(path) == EWOULDBLOCK; }

bool IsRunning(const format::Process& header, const std::string& host, const std::string& path) {
  if ((header.flags & format::kExited) != 0 || !MayBeInUse(path)) return false;
  utsname machine = {};
  if (uname(&machine) != 0 || host != machine.nodename) return true;
  return IsAliveSince(header.pid, header.birth) || RunsInNamespace(header, path);
}

std::optional<uint32_t> VisiblePid(const format::Process& header, const std::string& path) {
  if ((header.flags & format::kExited) != 0 || !MayBeInUse(path)) return std::nullopt;
  // A pid and a birth from another namespace can be a stranger's here, so only the mapping is
  // proof.
  const auto is_it = [&](uint32_t pid) { return InnerPid(pid) == header.pid && Maps(pid, path); };
  if (is_it(header.pid)) return header.pid;
  const std::vector<uint32_t> pids = NumberedEntries("/proc");
  const auto found = std::ranges::find_if(pids, is_it);
  return found != pids.end() ? std::optional(*found) : std::nullopt;
}

}  // namespace callspan
