// SPDX-License-Identifier: Apache-2.0
// What /proc tells the sampler about the threads of this process.
#ifndef CALLSPAN_RUNTIME_SAMPLER_TASK_FILES_H_
#define CALLSPAN_RUNTIME_SAMPLER_TASK_FILES_H_

#include <stdint.h>

namespace callspan::runtime {

// Much cheaper than listing them.
uint64_t CountThreads();

void ForEachThreadId(void (*visit)(int tid));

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

// Gives the calling thread the user and group ids of another. The kernel keeps them for each
// thread, and glibc changes them only in the threads that it started.
void AdoptCredentials(int tid);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_SAMPLER_TASK_FILES_H_
