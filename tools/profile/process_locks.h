// SPDX-License-Identifier: Apache-2.0
// What the recording of one process says of its locks and condition variables.
#ifndef CALLSPAN_TOOLS_PROFILE_PROCESS_LOCKS_H_
#define CALLSPAN_TOOLS_PROFILE_PROCESS_LOCKS_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "runtime/format/locks.h"
#include "tools/profile/ids.h"

namespace callspan {

// Where a thread waited for a lock, or was while it held one.
struct LockPlace {
  std::vector<FunctionId> path;  // Outermost first; empty if it is unknown.
  // The program's own line that asked for the lock; zero if it is unknown.
  std::string file;
  uint32_t line = 0;

  auto operator<=>(const LockPlace&) const = default;
};

// The waits at one place. For a holder, they are the waits of others while it held the lock, so its
// time counts once for each waiter.
struct LockUse {
  LockPlace place;
  uint64_t waits = 0;
  uint64_t wait_ns = 0;
};

// Its figures include the waits that have not ended.
struct Lock {
  std::string name;  // Its symbol, else its address.
  format::LockKind kind = format::LockKind::kMutex;
  uint64_t address = 0;  // Zero if it stands for all that have no entry of their own.
  uint64_t acquisitions = 0;
  uint64_t waits = 0;
  uint64_t open_waits = 0;
  uint64_t wait_ns = 0;
  uint64_t longest_wait_ns = 0;
  // By falling time. The holders' adds up to less, by the time in which the lock was free and its
  // waiters had yet to wake.
  std::vector<LockUse> waiters = {};
  std::vector<LockUse> holders = {};

  bool is_condition() const { return kind == format::LockKind::kCondition; }
};

struct LockHolder {
  uint32_t tid;
  bool ended;
  LockPlace place;
};

// A wait that is going on, or was when the process ended.
struct OpenLockWait {
  uint32_t tid;
  uint32_t lock;  // A key of ProcessLocks::locks.
  std::string lock_name;
  uint64_t start_ns;
  uint64_t wait_ns;
  bool has_deadline;
  LockPlace place;
  std::vector<LockHolder> holders = {};
};

struct ProcessLocks {
  std::map<uint32_t, Lock> locks;        // By format::Lock::id.
  std::map<uint32_t, LockPlace> places;  // By format::LockPath::id.
  std::vector<OpenLockWait> open_waits;
};

// "mutex", "rwlock" or "condition".
inline const char* LockKindName(format::LockKind kind) {
  constexpr const char* kNames[format::kLockKindCount] = {"mutex", "rwlock", "condition"};
  return kNames[static_cast<uint32_t>(kind)];
}

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROFILE_PROCESS_LOCKS_H_
