// SPDX-License-Identifier: Apache-2.0
#include "runtime/sampler/task_files.h"

#include <dirent.h>
#include <sys/stat.h>

#include "runtime/os/hash.h"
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

}  // namespace

uint64_t CountThreads() {
  struct stat status = {};
  Syscall(SYS_newfstatat, AT_FDCWD, "/proc/self/task", &status, 0);
  return Excess(status.st_nlink, 2);
}

void ThreadList::Rewind() {
  position_ = size_ = 0;
  descriptor_ = folder_.Descriptor("/proc/self/task", O_RDONLY | O_DIRECTORY);
  if (descriptor_ >= 0) Syscall(SYS_lseek, descriptor_, 0, SEEK_SET);
}

int ThreadList::Next() {
  for (;;) {
    if (position_ >= size_) {
      position_ = 0;
      size_ = Syscall(SYS_getdents64, descriptor_, entries_, sizeof(entries_));
      if (size_ <= 0) return 0;
    }
    const auto* entry = reinterpret_cast<const dirent64*>(entries_ + position_);
    position_ += entry->d_reclen;
    const char* name = entry->d_name;
    if (const uint64_t tid = TakeNumber(&name); tid != 0) return static_cast<int>(tid);
  }
}

void ThreadList::Close() {
  folder_.Close();
  descriptor_ = -1;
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

uint64_t ReadPrivileges(int tid, char* buffer, size_t size) {
  static constexpr const char* kLabels[] = {
      "\nUid:",    "\nGid:",    "\nGroups:",     "\nCapInh:",  "\nCapPrm:",         "\nCapEff:",
      "\nCapBnd:", "\nCapAmb:", "\nNoNewPrivs:", "\nSeccomp:", "\nSeccomp_filters:"};
  static constexpr const char* kLinks[] = {"root",   "ns/cgroup", "ns/ipc", "ns/mnt",
                                           "ns/net", "ns/user",   "ns/uts"};
  const long length = ReadThreadFile(tid, "status", buffer, size);
  if (length <= 0 || static_cast<size_t>(length) + 1 == size ||
      *TextAfter(buffer, "\nState:\t") == 'Z') {
    return 0;
  }
  uint64_t hash = 0;
  for (const char* label : kLabels) hash = Mix(hash, MixText(0, TextAfter(buffer, label), '\n'));
  for (const char* link : kLinks) {
    const ProcPath path = ThreadFile(tid, link);
    buffer[Max(Syscall(SYS_readlinkat, AT_FDCWD, path.c_str(), buffer, size - 1), 0L)] = '\0';
    hash = Mix(hash, MixText(0, buffer));
  }
  return hash | 1;
}

}  // namespace callspan::runtime
