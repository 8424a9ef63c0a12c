// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/system_calls.h"

#include <sys/syscall.h>

#include <algorithm>
#include <iterator>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "tools/recording/proc_files.h"

namespace callspan {
namespace {

struct SystemCall {
  int64_t number;
  const char* name;
  bool survives_stop;
};

#define CALLSPAN_CALL(name, survives_stop) {SYS_##name, #name, survives_stop}
constexpr SystemCall kBlockingCalls[] = {
    CALLSPAN_CALL(futex, true),
    CALLSPAN_CALL(nanosleep, true),
    CALLSPAN_CALL(clock_nanosleep, true),
    CALLSPAN_CALL(restart_syscall, true),
    CALLSPAN_CALL(ppoll, true),
    CALLSPAN_CALL(pselect6, true),
    CALLSPAN_CALL(wait4, true),
    CALLSPAN_CALL(waitid, true),
    CALLSPAN_CALL(rt_sigsuspend, true),
    CALLSPAN_CALL(flock, true),
    CALLSPAN_CALL(fcntl, true),
    CALLSPAN_CALL(read, false),
    CALLSPAN_CALL(readv, false),
    CALLSPAN_CALL(pread64, false),
    CALLSPAN_CALL(preadv, false),
    CALLSPAN_CALL(write, false),
    CALLSPAN_CALL(writev, false),
    CALLSPAN_CALL(pwrite64, false),
    CALLSPAN_CALL(pwritev, false),
    CALLSPAN_CALL(openat, false),
    CALLSPAN_CALL(close, false),
    CALLSPAN_CALL(ioctl, false),
    CALLSPAN_CALL(fsync, false),
    CALLSPAN_CALL(fdatasync, false),
    CALLSPAN_CALL(sync, false),
    CALLSPAN_CALL(msync, false),
    CALLSPAN_CALL(sendfile, false),
    CALLSPAN_CALL(splice, false),
    CALLSPAN_CALL(accept, false),
    CALLSPAN_CALL(accept4, false),
    CALLSPAN_CALL(connect, false),
    CALLSPAN_CALL(recvfrom, false),
    CALLSPAN_CALL(recvmsg, false),
    CALLSPAN_CALL(recvmmsg, false),
    CALLSPAN_CALL(sendto, false),
    CALLSPAN_CALL(sendmsg, false),
    CALLSPAN_CALL(sendmmsg, false),
    CALLSPAN_CALL(epoll_pwait, false),
    CALLSPAN_CALL(rt_sigtimedwait, false),
    CALLSPAN_CALL(semop, false),
    CALLSPAN_CALL(semtimedop, false),
    CALLSPAN_CALL(msgrcv, false),
    CALLSPAN_CALL(msgsnd, false),
    CALLSPAN_CALL(mq_timedreceive, false),
    CALLSPAN_CALL(mq_timedsend, false),
    CALLSPAN_CALL(io_getevents, false),
    CALLSPAN_CALL(clone, false),
    CALLSPAN_CALL(execve, false),
    CALLSPAN_CALL(newfstatat, false),
    CALLSPAN_CALL(statx, false),
    CALLSPAN_CALL(getdents64, false),
    CALLSPAN_CALL(getrandom, false),
    CALLSPAN_CALL(mmap, false),
    CALLSPAN_CALL(munmap, false),
    CALLSPAN_CALL(kill, false),
    CALLSPAN_CALL(tgkill, false),
    // The headers of Linux 4.18 lack these, whose numbers are the same on every processor.
    {426, "io_uring_enter", false},
    {435, "clone3", false},
#ifdef __x86_64__
    CALLSPAN_CALL(pause, true),
    CALLSPAN_CALL(poll, true),
    CALLSPAN_CALL(select, true),
    CALLSPAN_CALL(epoll_wait, false),
    CALLSPAN_CALL(open, false),
    CALLSPAN_CALL(vfork, false),
#endif
};
#undef CALLSPAN_CALL

const SystemCall* Find(int64_t number) {
  const SystemCall* call = std::ranges::find(kBlockingCalls, number, &SystemCall::number);
  return call != std::end(kBlockingCalls) ? call : nullptr;
}

}  // namespace

std::optional<BlockedThread> ReadBlockedThread(uint32_t pid, uint32_t tid) {
  // The number, the arguments if it is not negative, the stack pointer and the program counter.
  const std::vector<std::string> words =
      absl::StrSplit(ProcText(ProcPath(pid, absl::StrCat("task/", tid, "/syscall"))), ' ');
  BlockedThread thread = {};
  if (words.size() < 3 || !absl::SimpleAtoi(words[0], &thread.system_call) ||
      !absl::SimpleHexAtoi(words[words.size() - 2], &thread.stack_pointer) ||
      !absl::SimpleHexAtoi(words.back(), &thread.pc) || thread.pc == 0) {
    return std::nullopt;
  }
  return thread;
}

std::string SystemCallName(int64_t number) {
  if (const SystemCall* call = Find(number)) return call->name;
  return number < 0 ? "" : absl::StrCat(number);
}

bool SurvivesStop(int64_t number) {
  const SystemCall* call = Find(number);
  return call != nullptr && call->survives_stop;
}

}  // namespace callspan
