// SPDX-License-Identifier: Apache-2.0
#include "runtime/sampler/task_files.h"

#include <dirent.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include "runtime/os/proc_files.h"
#include "runtime/os/syscalls.h"
#include "runtime/os/text.h"

namespace callspan::runtime {
namespace {

uint64_t HexValue(const char* digits) {
  uint64_t value = 0;
  for (; *digits > ' '; ++digits) {
    value = value << 4 | (*digits <= '9' ? *digits - '0' : *digits - 'a' + 10);
  }
  return value;
}

// Passes the real, effective and saved id on the line with this label to a system call.
void SetIds(const char* status, const char* label, long call) {
  status = TextAfter(status, label);
  if (*status == '\0') return;
  const uint64_t real = TakeNumber(&status);
  const uint64_t effective = TakeNumber(&status);
  Syscall(call, real, effective, TakeNumber(&status));
}

}  // namespace

uint64_t CountThreads() {
  struct stat status = {};
  Syscall(SYS_newfstatat, AT_FDCWD, "/proc/self/task", &status, 0);
  return Excess(status.st_nlink, 2);
}

void ForEachThreadId(void (*visit)(int tid)) {
  const int directory = OpenFile("/proc/self/task", O_RDONLY | O_DIRECTORY);
  if (directory < 0) return;
  alignas(dirent64) char entries[4096];
  for (long size; (size = Syscall(SYS_getdents64, directory, entries, sizeof(entries))) > 0;) {
    for (long at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(entries + at);
      const char* name = entry->d_name;
      if (const uint64_t tid = TakeNumber(&name); tid != 0) visit(static_cast<int>(tid));
      at += entry->d_reclen;
    }
  }
  CloseFile(directory);
}

bool ReadBlockedAt(int tid, BlockedAt* place) {
  // "running", or a number and then hexadecimal words, of which sp and pc are the last.
  char text[256];
  *place = {};
  if (ReadThreadFile(tid, "syscall", text, sizeof(text)) <= 0) {
    const char state = ReadThreadStat(tid).state;
    return state == 'S' || state == 'D';
  }
  for (const char* c = text; *c != '\0'; ++c) {
    if (*c == 'x') *place = {HexValue(c + 1), place->pc};
  }
  return place->pc != 0;
}

uint64_t ReadPreemptedNs(int tid) {
  char text[96];
  ReadThreadFile(tid, "schedstat", text, sizeof(text));
  const char* rest = text;
  TakeNumber(&rest);
  return TakeNumber(&rest);
}

int ReadExitStatus(int tid) {
  // The last field is the status that wait() would give.
  char text[1024];
  const char* field = text + Max(ReadThreadFile(tid, "stat", text, sizeof(text)), 0L);
  while (field != text && *field != ' ') --field;
  return static_cast<int>(TakeNumber(&field) >> 8);
}

void AdoptCredentials(int tid) {
  char status[512];
  ReadThreadFile(tid, "status", status, sizeof(status));
  // A change of ids turns off core dumps, which the program may have turned on again.
  const long dumpable = Syscall(SYS_prctl, PR_GET_DUMPABLE);
  SetIds(status, "\nGid:", SYS_setresgid);
  SetIds(status, "\nUid:", SYS_setresuid);
  if (Syscall(SYS_prctl, PR_GET_DUMPABLE) != dumpable)
    Syscall(SYS_prctl, PR_SET_DUMPABLE, dumpable);
}

}  // namespace callspan::runtime
