// SPDX-License-Identifier: Apache-2.0
#include "tools/run/inherited_files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "absl/strings/str_cat.h"
#include "tools/recording/proc_files.h"

namespace callspan {
namespace {

// A standard descriptor stays taken, so that no file that is opened later gets its number.
void PointAtNothing(int descriptor) {
  const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
  dup2(nothing, descriptor);
  close(nothing);
}

// Zero unless the descriptor is a pipe or a socket.
ino_t StreamInode(int descriptor) {
  struct stat info{};
  fstat(descriptor, &info);
  return S_ISFIFO(info.st_mode) || S_ISSOCK(info.st_mode) ? info.st_ino : 0;
}

}  // namespace

std::vector<int> OpenDescriptors(pid_t pid) {
  const std::vector<uint32_t> numbers = NumberedEntries(ProcPath(pid, "fd"));
  return {numbers.begin(), numbers.end()};
}

void ReleaseInheritedFiles() {
  for (const int descriptor : OpenDescriptors(getpid())) {
    // What this process opened for itself is closed on exec.
    if (descriptor == STDERR_FILENO || fcntl(descriptor, F_GETFD) != 0) continue;
    if (descriptor > STDERR_FILENO) {
      close(descriptor);
    } else if (StreamInode(descriptor) != 0) {
      PointAtNothing(descriptor);
    }
  }
}

ErrorStreamWatch::ErrorStreamWatch(pid_t program)
    : program_(program), inode_(StreamInode(STDERR_FILENO)) {}

bool ErrorStreamWatch::ProgramHolds(int descriptor) const {
  struct stat info{};
  if (stat(ProcPath(program_, absl::StrCat("fd/", descriptor)).c_str(), &info) != 0) {
    return errno != ENOENT;
  }
  return info.st_ino == inode_;
}

void ErrorStreamWatch::Check() {
  const auto holds = [&](int descriptor) { return ProgramHolds(descriptor); };
  // A process that is exiting has no memory left, and no descriptors either.
  const bool closed = !holds(STDERR_FILENO) &&
                      std::ranges::none_of(OpenDescriptors(program_), holds) &&
                      !StatusField(program_, "VmSize").empty();
  // Many programs close their streams just before they exit, which must not silence `run`.
  if (closed && was_closed_) {
    PointAtNothing(STDERR_FILENO);
    inode_ = 0;
  }
  was_closed_ = closed;
}

}  // namespace callspan
