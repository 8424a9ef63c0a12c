// SPDX-License-Identifier: Apache-2.0
// Threads that wait for each other's locks.
#ifndef CALLSPAN_TOOLS_LOCKS_DEADLOCKS_H_
#define CALLSPAN_TOOLS_LOCKS_DEADLOCKS_H_

#include <vector>

#include "tools/profile/process_locks.h"

namespace callspan {

// The thread of each wait holds the lock of the wait before it, and the first that of the last.
using LockCycle = std::vector<OpenLockWait>;

// Each thread is in at most one. A wait with a deadline ends by itself, so it is in none.
std::vector<LockCycle> FindDeadlocks(const std::vector<OpenLockWait>& waits);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LOCKS_DEADLOCKS_H_
