// SPDX-License-Identifier: Apache-2.0
// What kLocks and kLockPaths chunks hold. Both are arrays, updated in place.
#ifndef CALLSPAN_RUNTIME_FORMAT_LOCKS_H_
#define CALLSPAN_RUNTIME_FORMAT_LOCKS_H_

#include <stdint.h>

namespace callspan::format {

enum class LockKind : uint32_t { kMutex = 0, kReadWrite = 1, kCondition = 2 };
inline constexpr uint32_t kLockKindCount = 3;

// These two stand for all the locks, and all the condition variables, without an entry of their
// own. The acquisitions of the first are in ThreadLocksRecord::other_acquisitions.
inline constexpr uint32_t kOtherLocks = 1;
inline constexpr uint32_t kOtherConditions = 2;

// One lock or condition variable. A later one at the same address has another entry.
struct Lock {
  uint32_t id;  // From 1, dense in a process.
  LockKind kind;
  uint64_t address;
  // For a static variable, its module and its address as in the symbol table; else zero.
  uint64_t module_address;
  uint32_t module;
  uint32_t reserved;
  uint64_t acquisitions;
  uint64_t waits;  // Counted when they begin.
  // Of the waits that have ended.
  uint64_t wait_ticks;
  uint64_t longest_wait_ticks;
};
static_assert(sizeof(Lock) == 64);

enum class LockRole : uint32_t { kWaiter = 0, kHolder = 1 };

// A call path of one thread that waited for a lock, or held it while others waited.
struct LockPath {
  uint32_t id;  // From 1, dense in a process.
  uint32_t lock;
  LockRole role;
  uint32_t tree;
  uint64_t node;  // The Node's address; zero if there is none.
  // The call that asked for the lock, as for a SampleFrameKind::kCode. Zero if it is unknown.
  uint64_t site_address;
  uint32_t site_module;
  // One if the function of that call had left the stack, as when it ends in a jump to the unlock.
  uint32_t lacks_asker;
  uint64_t waits;       // A waiter's own; the waits of others that a holder has prolonged.
  uint64_t wait_ticks;  // Likewise, so a holder has its time once for each waiter.
};
static_assert(sizeof(LockPath) == 56);

}  // namespace callspan::format

#endif  // CALLSPAN_RUNTIME_FORMAT_LOCKS_H_
