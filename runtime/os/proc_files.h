// SPDX-License-Identifier: Apache-2.0
// What /proc says about processes and threads. Without /proc, the figures are zero.
#ifndef CALLSPAN_RUNTIME_OS_PROC_FILES_H_
#define CALLSPAN_RUNTIME_OS_PROC_FILES_H_

#include <stddef.h>
#include <stdint.h>

namespace callspan::runtime {

// As ReadSmallFile, for a file in /proc/self/task/TID.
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

// Uses a static buffer: the caller provides the locking.
TaskCounts ReadThreadCounts(int tid);

// A file that stays open, since opening it every time would take the lowest free descriptor from
// under the program's other threads. For one descriptor table; the caller provides the locking.
class KeptFile {
 public:
  // Opens it again if the program has closed or replaced the descriptor. Negative on failure.
  int Descriptor(const char* path, int flags);
  // For a forked child, since the file is its parent's.
  void Close();

 private:
  bool IsOpen() const;

  int descriptor_ = -1;
  uint64_t device_ = 0;
  uint64_t inode_ = 0;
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
