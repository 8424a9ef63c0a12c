// SPDX-License-Identifier: Apache-2.0
#include "runtime/os/proc_files.h"

#include <string.h>
#include <sys/auxv.h>

#include "runtime/os/clocks.h"
#include "runtime/os/syscalls.h"
#include "runtime/os/text.h"

namespace callspan::runtime {
namespace {

// Too large for the program's stack.
char status_text[4096];

TaskStat ReadStat(const char* path) {
  constexpr uint64_t kNsPerUserTick = kNsPerSecond / 100;
  TaskStat stat{};
  char text[384];
  const long size = ReadSmallFile(path, text, sizeof(text));
  // The name is in parentheses and may hold anything, so fields count from the last one.
  long open = 0;
  long close = size - 1;
  while (open < size && text[open] != '(') ++open;
  while (close > open && text[close] != ')') --close;
  if (close <= open || close + 2 >= size) return stat;
  memcpy(stat.name, text + open + 1, Min<size_t>(close - open - 1, sizeof(stat.name) - 1));
  stat.state = text[close + 2];
  const char* rest = text + close + 3;
  for (int field = 4; field <= 22; ++field) {
    while (*rest == ' ' || *rest == '-') ++rest;
    const uint64_t value = TakeNumber(&rest);
    if (field == 10) stat.minor_faults = value;
    if (field == 12) stat.major_faults = value;
    if (field == 14) stat.user_ns = value * kNsPerUserTick;
    if (field == 15) stat.system_ns = value * kNsPerUserTick;
    if (field == 22) stat.birth = value;
  }
  return stat;
}

uint64_t NumberAfter(const char* text, const char* label) {
  text = TextAfter(text, label);
  return TakeNumber(&text);
}

}  // namespace

const char* TextAfter(const char* text, const char* label) {
  const size_t size = strlen(label);
  while (*text != '\0' && strncmp(text, label, size) != 0) ++text;
  return *text != '\0' ? text + size : text;
}

ProcPath ThreadFile(int tid, const char* name) {
  ProcPath path;
  path.Add("/proc/self/task/").AddNumber(tid).Add('/').Add(name);
  return path;
}

long ReadThreadFile(int tid, const char* name, char* text, size_t size) {
  return ReadSmallFile(ThreadFile(tid, name).c_str(), text, size);
}

TaskStat ReadProcessStat(int pid) {
  // /proc may be that of an outer namespace, where the pid is another process's.
  if (pid == ProcessId()) return ReadStat("/proc/self/stat");
  return ReadStat(ProcPath().Add("/proc/").AddNumber(pid).Add("/stat").c_str());
}

TaskStat ReadThreadStat(int tid) { return ReadStat(ThreadFile(tid, "stat").c_str()); }

const char* ReadStatusField(const char* label) {
  ReadSmallFile("/proc/thread-self/status", status_text, sizeof(status_text));
  return TextAfter(status_text, label);
}

TaskCounts ReadThreadCounts(int tid) {
  auto& text = status_text;
  TaskCounts counts{};
  ReadThreadFile(tid, "status", text, sizeof(text));
  counts.voluntary_switches = NumberAfter(text, "\nvoluntary_ctxt_switches:");
  counts.forced_switches = NumberAfter(text, "\nnonvoluntary_ctxt_switches:");
  ReadThreadFile(tid, "io", text, sizeof(text));
  counts.read_bytes = NumberAfter(text, "\nread_bytes:");
  counts.written_bytes = NumberAfter(text, "\nwrite_bytes:");
  return counts;
}

void KeptFile::Close() {
  if (IsOpen()) CloseFile(descriptor_);
  *this = {};
}

int KeptFile::Descriptor(const char* path, int flags) {
  if (IsOpen()) return descriptor_;
  descriptor_ = OpenFile(path, flags);
  if (descriptor_ < 0) return descriptor_;
  descriptor_ = MoveToHighDescriptor(descriptor_);
  identity_ = FileIdentity::Of(descriptor_);
  return descriptor_;
}

uint64_t ResidentSize::ReadBytes() {
  const int descriptor = file_.Descriptor("/proc/self/statm", O_RDONLY);
  if (descriptor < 0) return 0;
  char text[64] = {};
  Syscall(SYS_pread64, descriptor, text, sizeof(text) - 1, 0);
  const char* rest = text;
  TakeNumber(&rest);
  return TakeNumber(&rest) * getauxval(AT_PAGESZ);
}

bool ThreadIsGone(int pid, int tid) { return Syscall(SYS_tgkill, pid, tid, 0) == -ESRCH; }

}  // namespace callspan::runtime
