// SPDX-License-Identifier: Apache-2.0
// Finds deadlocks in a running process that records no locks. The kernel shows the address that a
// thread sleeps on, and glibc keeps the holder's id in a mutex.
#ifndef CALLSPAN_TOOLS_STACKS_MUTEX_CYCLES_H_
#define CALLSPAN_TOOLS_STACKS_MUTEX_CYCLES_H_

#include <cstdint>
#include <vector>

#include "tools/load/code_names.h"
#include "tools/locks/deadlocks.h"

namespace callspan {

// Their waits have no times or paths. Nothing is found if the process may not be inspected.
// Call it before unwinding: a thread that was stopped for that is not seen to wait until it has run
// again.
std::vector<LockCycle> FindMutexCycles(uint32_t pid, Binaries& binaries);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_STACKS_MUTEX_CYCLES_H_
