// SPDX-License-Identifier: Apache-2.0
// Keeping signal handlers and other threads out of the runtime's slow paths.
#ifndef CALLSPAN_RUNTIME_OS_EXCLUSION_H_
#define CALLSPAN_RUNTIME_OS_EXCLUSION_H_

#include <signal.h>
#include <stdint.h>

#include "runtime/os/lock_contracts.h"

namespace callspan::runtime {

// Blocks signals while it lives. A stack overflow with SIGSEGV blocked would bypass the
// program's handler, so it first touches the kStackReserve bytes that its scope may use.
class SignalBlock {
 public:
  static constexpr uintptr_t kStackReserve = 2048;
  // All but SIGBUS, which would be fatal if the file's pages were lost while it is blocked.
  static constexpr uint64_t kSignals = ~(uint64_t{1} << (SIGBUS - 1));

  SignalBlock();
  ~SignalBlock();
  SignalBlock(const SignalBlock&) = delete;
  SignalBlock& operator=(const SignalBlock&) = delete;

 private:
  uint64_t previous_ = 0;
};

// A recursive lock. Take it only with signals blocked.
class CALLSPAN_LOCK_CONTRACT(capability("mutex")) Mutex {
 public:
  void Lock() CALLSPAN_LOCK_CONTRACT(acquire_capability());
  bool IsHeldByAnother() const;
  void Unlock() CALLSPAN_LOCK_CONTRACT(release_capability());
  // For a forked child, in which the holder does not exist.
  void Reset() { *this = {}; }

 private:
  uint32_t state_ = 0;  // 0 free, 1 held, 2 held with waiters.
  uint32_t depth_ = 0;
  uintptr_t owner_ = 0;
};

class CALLSPAN_LOCK_CONTRACT(scoped_lockable) MutexLock {
 public:
  explicit MutexLock(Mutex& mutex) CALLSPAN_LOCK_CONTRACT(acquire_capability(mutex))
      : mutex_(mutex) {
    mutex_.Lock();
  }
  ~MutexLock() CALLSPAN_LOCK_CONTRACT(release_capability()) { mutex_.Unlock(); }
  MutexLock(const MutexLock&) = delete;
  MutexLock& operator=(const MutexLock&) = delete;

 private:
  Mutex& mutex_;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OS_EXCLUSION_H_
