// SPDX-License-Identifier: Apache-2.0
// A lock's mark is the word that leads from the lock to what is known of it. std::mutex is created
// and destroyed without any call, so no table of addresses could tell it from an earlier lock in
// the same place. The mark therefore lies in the lock itself, in bytes that glibc clears in a new
// lock and then leaves alone. Locks without such bytes always have a call that begins or ends their
// life, and their marks are kept beside them.
#ifndef CALLSPAN_RUNTIME_LOCKS_LOCK_MARKS_H_
#define CALLSPAN_RUNTIME_LOCKS_LOCK_MARKS_H_

#include <pthread.h>
#include <stddef.h>
#include <stdint.h>

#include "runtime/os/arch.h"

namespace callspan::runtime {

// Zero in a new lock. LockBook gives the bits their meaning. Waiters change only the first half, so
// the holder of a mutex needs no atomic instruction for the second.
struct [[gnu::may_alias]] LockMark {
  uint32_t entry_and_waits;
  uint32_t acquisitions;
};

// False if something other than glibc implements the locks.
[[gnu::visibility("hidden")]] extern constinit bool locks_are_glibcs;

// Sets that, the first time, from the address of the real pthread_mutex_lock.
void IdentifyLockImplementation(uintptr_t lock_function);

// From a table of fixed size; null if it has no room.
LockMark* MarkBeside(const void* lock);

// For a lock whose life begins or ends.
void ForgetMarkBeside(const void* lock);

// Bits of glibc's pthread_mutex_t::__kind. They are part of its ABI, but in no public header.
inline constexpr int kRobustMutex = 16;
inline constexpr int kProcessSharedMutex = 128;

inline int KindOf(const pthread_mutex_t* mutex) {
  return __atomic_load_n(&mutex->__data.__kind, __ATOMIC_RELAXED);
}

// Only robust mutexes are ever on a list. Another process would have marks of its own.
inline LockMark* MarkOf(pthread_mutex_t* mutex) {
  if (!locks_are_glibcs || (KindOf(mutex) & (kRobustMutex | kProcessSharedMutex)) != 0) [[unlikely]]
    return MarkBeside(mutex);
  return reinterpret_cast<LockMark*>(&mutex->__data.__list.__prev);
}

inline LockMark* MarkOf(pthread_rwlock_t* lock) {
  if (!locks_are_glibcs || lock->__data.__shared != 0) [[unlikely]]
    return MarkBeside(lock);
  return reinterpret_cast<LockMark*>(&lock->__data.__pad2);
}

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_LOCKS_LOCK_MARKS_H_
