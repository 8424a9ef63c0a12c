// SPDX-License-Identifier: Apache-2.0
// The two sides of contention: a thread that waits, and a holder that is charged for the wait.
#ifndef CALLSPAN_RUNTIME_LOCKS_WAITS_H_
#define CALLSPAN_RUNTIME_LOCKS_WAITS_H_

#include <stdint.h>

#include "runtime/callers/site.h"
#include "runtime/format/locks.h"
#include "runtime/locks/thread_locks.h"

namespace callspan::runtime {

// A wait for a lock or on a condition variable, from its construction to End. A cancelled thread
// never gets there.
class Wait {
 public:
  Wait(ThreadLocks& thread, const LockRef& lock, const Site& site, bool has_deadline);

  // It does not touch the lock, which may be gone after a timeout.
  void End();

 private:
  ThreadLocks& thread_;
  format::Lock* entry_;
  format::LockPath* path_;
  uint64_t start_ticks_;
};

// Charges a holder for the threads that wait. Looking up a call path would lengthen a short hold
// noticeably, so that is left until the lock has been released.
class Release {
 public:
  // Before the lock is released.
  Release(ThreadLocks& thread, uintptr_t address, const Hold& hold, const Site& site);

  void Finish();

 private:
  format::Node* OwnNode();
  void ChargeLongWait(OpenWait& wait, uint64_t ticks);
  format::LockPath* Charge(const format::Node* node, uint64_t waits, uint64_t ticks);

  ThreadLocks& thread_;
  const Site& site_;
  Asker asker_;
  uint64_t now_ticks_;
  uint32_t lock_ = 0;
  format::Node* own_node_ = nullptr;  // Null until it is needed.
  uint64_t short_waits_ = 0;
  uint64_t short_ticks_ = 0;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_LOCKS_WAITS_H_
