// SPDX-License-Identifier: Apache-2.0
#include "tools/attach/target.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "absl/strings/numbers.h"
#include "tools/attach/task_use.h"
#include "tools/base/errors.h"
#include "tools/live/live_process.h"
#include "tools/recording/liveness.h"
#include "tools/recording/proc_files.h"

namespace callspan::attach {
namespace {

DebugRights RightsOver(uint32_t pid) {
  uint64_t capabilities = 0;
  if (!absl::SimpleHexAtoi(StatusField(getpid(), "CapEff"), &capabilities)) capabilities = 0;
  int yama_scope = 0;
  if (!absl::SimpleAtoi(ProcText("/proc/sys/kernel/yama/ptrace_scope"), &yama_scope))
    yama_scope = 0;
  // The kernel gives the files of a process that is not dumpable to root.
  struct stat memory{};
  stat(ProcPath(pid, "mem").c_str(), &memory);
  return {.is_root = geteuid() == 0,
          .has_capability = (capabilities >> CAP_SYS_PTRACE & 1) != 0,
          .is_same_user = StatusField(pid, "Uid") == StatusField(getpid(), "Uid") &&
                          StatusField(pid, "Gid") == StatusField(getpid(), "Gid"),
          .is_dumpable = memory.st_uid == geteuid(),
          .yama_scope = yama_scope};
}

}  // namespace

std::string WhyDebuggingIsRefused(const DebugRights& rights) {
  if (rights.yama_scope >= 3) {
    return "Yama forbids all debugging until the next boot (kernel.yama.ptrace_scope=3). Start the "
           "program with `callspan run` instead";
  }
  const std::string privilege =
      rights.is_root ? "Give this command CAP_SYS_PTRACE, as `docker run --cap-add=SYS_PTRACE` does"
                     : "Use sudo";
  if (!rights.has_capability) {
    if (!rights.is_same_user) return "it belongs to another user or group. " + privilege;
    if (!rights.is_dumpable) {
      return "it is not dumpable, as after a change of user or PR_SET_DUMPABLE. " + privilege;
    }
    if (rights.yama_scope != 0) {
      return absl::StrCat("Yama restricts debugging (kernel.yama.ptrace_scope=", rights.yama_scope,
                          "). ", privilege, ", or run `sysctl kernel.yama.ptrace_scope=0` as root");
    }
  }
  return absl::StrCat(
      "it has capabilities that this command lacks, or SELinux or AppArmor forbids it. ",
      rights.has_capability ? "See the kernel's log" : privilege);
}

absl::StatusOr<std::unique_ptr<Target>> Target::Open(uint32_t id) {
  constexpr uint64_t kKernelThread = 0x200000;  // PF_KTHREAD, of linux/sched.h.
  const auto pid = static_cast<uint32_t>(StatusNumber(id, "Tgid"));
  const auto gone = [&] {
    return Error("there is no process ", id, ": `ps` lists those that are running");
  };
  if (pid == 0 || pid == static_cast<uint32_t>(getpid())) return gone();
  if (!IsAliveSince(pid, BirthOf(pid))) {
    return Error("process ", pid, " has ended: `ps` lists those that are running");
  }
  if ((ProcStat(ProcPath(pid, "stat")).Field(ProcStat::kFlags) & kKernelThread) != 0) {
    return Error("process ", pid, " is a thread of the kernel: `perf record` can profile those");
  }
  const int memory = open(ProcPath(ThreadWithMemory(pid), "mem").c_str(), O_RDWR | O_CLOEXEC);
  if (memory >= 0) return std::unique_ptr<Target>(new Target(pid, memory));
  if (errno == ENOENT || errno == ESRCH) return gone();
  if (errno != EACCES && errno != EPERM) return SystemError("open", ProcPath(pid, "mem"));
  return Error("cannot attach to process ", pid, ": ", WhyDebuggingIsRefused(RightsOver(pid)));
}

Target::Target(uint32_t pid, int memory) : pid_(pid), memory_(memory), birth_(BirthOf(pid)) {}

Target::~Target() { close(memory_); }

bool Target::IsAlive() const { return IsAliveSince(pid_, birth_); }

bool Target::HasOwnFilter() const {
  const auto exceeds_ours = [&](const char* field) {
    return StatusNumber(pid_, field) > StatusNumber(getpid(), field);
  };
  return StatusField(pid_, "Seccomp") == "1" || exceeds_ours("Seccomp") ||
         exceeds_ours("Seccomp_filters");
}

bool Target::Lock() const { return flock(memory_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

bool Target::Read(uint64_t address, void* bytes, size_t size) const {
  return pread(memory_, bytes, size, static_cast<off_t>(address)) == static_cast<ssize_t>(size);
}

bool Target::Write(uint64_t address, const void* bytes, size_t size) const {
  return pwrite(memory_, bytes, size, static_cast<off_t>(address)) == static_cast<ssize_t>(size);
}

}  // namespace callspan::attach
