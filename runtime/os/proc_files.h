// SPDX-License-Identifier: Apache-2.0
// What /proc says about processes and threads. Without /proc, the figures are zero.
#ifndef CALLSPAN_RUNTIME_OS_PROC_FILES_H_
#define CALLSPAN_RUNTIME_OS_PROC_FILES_H_

#include <stddef.h>
#include <stdint.h>

#include "runtime/os/syscalls.h"
#include "runtime/os/text.h"

namespace callspan::runtime {

using ProcPath = TextBuffer<48>;

// The path of a file in /proc/self/task/TID.
ProcPath ThreadFile(int tid, const char* name);
// As ReadSmallFile, for such a file.
long ReadThreadFile(int tid, const char* name, char* text, size_t size);

// Empty if the text has no such label.
const char* TextAfter(const char* text, const char* label);

struct TaskStat {
  char name[16];
  char state;
  uint64_t minor_faults;
  uint64_t major_faults;
  uint64_t user_ns;
  uint64_t system_ns;
  uint64_t birth;
};

TaskStat ReadProcessStat(int pid);
TaskStat ReadThreadStat(int tid);

struct TaskCounts {
  uint64_t voluntary_switches;
  uint64_t forced_switches;
  uint64_t read_bytes;
  uint64_t written_bytes;
};

// These two share a static buffer: the caller provides the locking.
TaskCounts ReadThreadCounts(int tid);
// What follows the label in the calling thread's status file.
const char* ReadStatusField(const char* label);

// A file that stays open, since opening it every time would take the lowest free descriptor from
// under the program's other threads. For one descriptor table; the caller provides the locking.
class KeptFile {
 public:
  // Opens it again if the program has closed or replaced the descriptor. Negative on failure.
  int Descriptor(const char* path, int flags);
  // For a forked child, since the file is its parent's.
  void Close();

 private:
  bool IsOpen() const { return identity_.Matches(FileIdentity::Of(descriptor_)); }

  int descriptor_ = -1;
  FileIdentity identity_;
};

class ResidentSize {
 public:
  uint64_t ReadBytes();
  void Close() { file_.Close(); }

 private:
  KeptFile file_;
};

// Whether a thread of this process has ended.
bool ThreadIsGone(int pid, int tid);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OS_PROC_FILES_H_
