// SPDX-License-Identifier: Apache-2.0
// The locks and condition variables that one call waited for, and who held them.
#ifndef CALLSPAN_TOOLS_CALLS_CALL_LOCKS_H_
#define CALLSPAN_TOOLS_CALLS_CALL_LOCKS_H_

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "tools/calls/call_list.h"
#include "tools/profile/process_locks.h"
#include "tools/stream/span.h"

namespace callspan {

struct BlamedHolder {
  uint32_t tid;
  LockPlace place;
  uint64_t wait_ns;
};

struct AwaitedLock {
  std::string name;
  format::LockKind kind;
  uint64_t waits = 0;
  uint64_t wait_ns = 0;
  bool still_waiting = false;
  // Of each wait, the one that held the lock longest. By falling time.
  std::vector<BlamedHolder> holders = {};
};

// Sums the waits of a call as its spans are streamed.
class CallLocks {
 public:
  void Add(const LockWait& wait);

  // By falling time, with the wait in which a call that never ended is stuck.
  std::vector<AwaitedLock> Describe(const Profile& profile, const Call& call) const;

 private:
  struct Total {
    uint64_t waits = 0;
    uint64_t wait_ns = 0;
    std::map<std::pair<uint32_t, uint32_t>, uint64_t> held_ns;  // By tid and path.
  };

  std::map<uint32_t, Total> totals_;  // By lock.
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_CALLS_CALL_LOCKS_H_
