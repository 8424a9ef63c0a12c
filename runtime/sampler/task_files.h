// SPDX-License-Identifier: Apache-2.0
// What /proc tells the sampler about the threads of this process.
#ifndef CALLSPAN_RUNTIME_SAMPLER_TASK_FILES_H_
#define CALLSPAN_RUNTIME_SAMPLER_TASK_FILES_H_

#include <stddef.h>
#include <stdint.h>

#include "runtime/os/proc_files.h"

namespace callspan::runtime {

// Much cheaper than listing them.
uint64_t CountThreads();

// Keeps its directory open, since opening it every time would take the lowest free descriptor from
// under the program's other threads. For one table of descriptors.
class ThreadList {
 public:
  void Rewind();
  // Zero at the end, which may come early if a thread exits meanwhile.
  int Next();
  void Close();

 private:
  KeptFile folder_;
  int descriptor_ = -1;  // As of the last Rewind.
  long position_ = 0;
  long size_ = 0;
  alignas(8) char entries_[1024] = {};
};

// Where a thread is blocked.
struct BlockedAt {
  uintptr_t pc;
  uintptr_t sp;
};

// False if the thread could run. The place is zero if the kernel will not show it.
bool ReadBlockedAt(int tid, BlockedAt* place);

// The time that a thread has waited for a processor, up to when it last got one.
uint64_t ReadPreemptedNs(int tid);

// What a thread that has ended passed to exit.
int ReadExitStatus(int tid);

// A hash of what a thread may do: its ids, groups, capabilities, seccomp filters, namespaces and
// root directory, all of which the kernel keeps for each thread. Zero if the thread has ended, or
// they cannot be read.
uint64_t ReadPrivileges(int tid, char* buffer, size_t size);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_SAMPLER_TASK_FILES_H_
