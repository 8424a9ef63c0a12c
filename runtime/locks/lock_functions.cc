// SPDX-License-Identifier: Apache-2.0
// What a program calls in place of the C library's lock functions. Each returns what the real one
// would. A lock is first tried, and only if it is busy does the thread look at a clock.
#include "runtime/locks/lock_functions.h"

#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <time.h>

#include <type_traits>

#include "runtime/core/call_path.h"
#include "runtime/imports/rebinding.h"
#include "runtime/locks/lock_marks.h"
#include "runtime/locks/thread_locks.h"
#include "runtime/locks/waits.h"
#include "runtime/os/optional_libc.h"

namespace callspan::runtime {
namespace {

using format::LockKind;
using ProgramMutex = pthread_mutex_t;
using ProgramRwlock = pthread_rwlock_t;

// Those that the C library lacks stay null, and then nothing calls their replacements.
struct RealFunctions {
  template <typename... Parameters>
  using Function = int (*)(Parameters...);

  Function<ProgramMutex*> mutex_lock, mutex_trylock, mutex_unlock, mutex_destroy;
  Function<ProgramMutex*, const timespec*> mutex_timedlock;
  Function<ProgramMutex*, clockid_t, const timespec*> mutex_clocklock;
  Function<ProgramMutex*, const pthread_mutexattr_t*> mutex_init;
  Function<ProgramRwlock*> rwlock_rdlock, rwlock_wrlock, rwlock_tryrdlock, rwlock_trywrlock,
      rwlock_unlock, rwlock_destroy;
  Function<ProgramRwlock*, const timespec*> rwlock_timedrdlock, rwlock_timedwrlock;
  Function<ProgramRwlock*, clockid_t, const timespec*> rwlock_clockrdlock, rwlock_clockwrlock;
  Function<ProgramRwlock*, const pthread_rwlockattr_t*> rwlock_init;
  Function<pthread_cond_t*, ProgramMutex*> cond_wait;
  Function<pthread_cond_t*, ProgramMutex*, const timespec*> cond_timedwait;
  Function<pthread_cond_t*, ProgramMutex*, clockid_t, const timespec*> cond_clockwait;
  Function<pthread_cond_t*, const pthread_condattr_t*> cond_init;
  Function<pthread_cond_t*> cond_destroy;
};

constinit RealFunctions real = {};

constexpr Sharing kShared = Sharing::kShared;
constexpr Sharing kExclusive = Sharing::kExclusive;

inline LockRef RefOf(ProgramMutex* mutex) {
  return {reinterpret_cast<uintptr_t>(mutex), MarkOf(mutex), LockKind::kMutex};
}

inline LockRef RefOf(ProgramRwlock* lock) {
  return {reinterpret_cast<uintptr_t>(lock), MarkOf(lock), LockKind::kReadWrite};
}

[[gnu::noinline]] ThreadLocks* ReadyRecordingThread() {
  // Before glibc 2.34, a program without libpthread has locks that do nothing, and no trylock.
  if (LoadShared(real.mutex_trylock) == nullptr) return nullptr;
  IdentifyLockImplementation(reinterpret_cast<uintptr_t>(real.mutex_lock));
  return ReadyThreadLocks();
}

inline ThreadLocks* RecordingThread() {
  ThreadLocks* thread = CurrentThreadLocks();
  return thread != nullptr ? thread : ReadyRecordingThread();
}

inline bool IsAcquired(int result) { return result == 0 || result == EOWNERDEAD; }

// A try has this result if only the blocking function can tell.
constexpr int kNotTried = -1;

inline int TryFirst(const ThreadLocks& thread, ProgramMutex* mutex, Sharing /*sharing*/) {
  if (!locks_are_glibcs) [[unlikely]]
    return real.mutex_trylock(mutex);
  const int kind = KindOf(mutex);
  // With one thread nobody can take it meanwhile, and lock, unlike trylock, skips its atomic step.
  if (HasHadOneThread() && (kind & kProcessSharedMutex) == 0 && mutex->__data.__lock == 0)
    return real.mutex_lock(mutex);
  if ((kind & kRobustMutex) == 0) [[likely]]
    return real.mutex_trylock(mutex);
  // glibc's trylock leaves a robust mutex locked when it finds it unrecoverable.
  const uint32_t owner = LoadShared(mutex->__data.__lock) & FUTEX_TID_MASK;
  return owner != 0 && owner != thread.record->tid ? EBUSY : kNotTried;
}

inline int TryFirst(const ThreadLocks& /*thread*/, ProgramRwlock* lock, Sharing sharing) {
  return (sharing == kShared ? real.rwlock_tryrdlock : real.rwlock_trywrlock)(lock);
}

struct Deadline {
  // Even a free lock may be refused for a malformed one, which a try would not notice.
  bool IsMalformed() const {
    return time != nullptr && ((clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC) ||
                               static_cast<uint64_t>(time->tv_nsec) >= kNsPerSecond);
  }

  const timespec* time = nullptr;
  clockid_t clock = CLOCK_REALTIME;
};

inline Asker AskerAt(const Site& site) { return {site.pc, site.stack_pointer}; }

template <typename Lock>
int NoteResult(int result, Lock* lock, Sharing sharing, Asker asker) {
  if (!IsAcquired(result)) return result;
  if (ThreadLocks* thread = RecordingThread()) AddHold(*thread, RefOf(lock), sharing, asker);
  return result;
}

template <typename Lock, typename Block>
[[gnu::noinline]] int AcquireSlowly(ThreadLocks& thread, int tried, Lock* lock, Sharing sharing,
                                    const Site& site, bool has_deadline, Block block) {
  int result = tried;
  if (tried == EBUSY) {
    Wait wait(thread, RefOf(lock), site, has_deadline);
    result = block();
    wait.End();
  } else if (!IsAcquired(tried)) {
    result = block();
  }
  return NoteResult(result, lock, sharing, AskerAt(site));
}

// `block` calls the real function. Like all here that use SiteOfCaller, it must be inlined.
template <typename Lock, typename Block>
[[gnu::always_inline]] inline int Acquire(Lock* lock, Sharing sharing, Deadline deadline,
                                          Block block) {
  ThreadLocks* thread = RecordingThread();
  if (thread == nullptr) [[unlikely]]
    return block();
  const int tried = deadline.IsMalformed() ? kNotTried : TryFirst(*thread, lock, sharing);
  if (tried != 0) [[unlikely]] {
    return AcquireSlowly(*thread, tried, lock, sharing, SiteOfCaller(), deadline.time != nullptr,
                         block);
  }
  AddHold(*thread, RefOf(lock), sharing, AskerAt(SiteOfCaller()));
  return 0;
}

// glibc lets any thread release a plain mutex, and some programs rely on that.
inline bool IsReleasedForAnother(const ThreadLocks& thread, const ProgramMutex* mutex) {
  constexpr int kTypeAndProtocolBits = 127;
  const int kind = KindOf(mutex) & kTypeAndProtocolBits;
  return locks_are_glibcs && (kind == PTHREAD_MUTEX_NORMAL || kind == PTHREAD_MUTEX_ADAPTIVE_NP) &&
         static_cast<uint32_t>(LoadShared(mutex->__data.__owner)) != thread.record->tid;
}

inline bool IsReleasedForAnother(const ThreadLocks& /*thread*/, const ProgramRwlock* /*lock*/) {
  return false;
}

// Calls `unlock` at the moment for releasing the lock, and returns the hold that has ended.
template <typename Lock, typename Unlock>
Hold EndHold(Lock* lock, const Site& site, Unlock unlock) {
  const auto address = reinterpret_cast<uintptr_t>(lock);
  ThreadLocks* thread = OwnThreadLocks();
  if (thread == nullptr && IsRecording()) thread = ReadyRecordingThread();
  Hold hold = {};
  if (thread != nullptr && !RemoveHold(*thread, address, &hold) &&
      IsReleasedForAnother(*thread, lock))
    RemoveOthersHold(*thread, address);
  if (thread == nullptr || !IsRecording() || LoadShared(WaiterCountOf(address)) == 0) {
    unlock();
  } else {
    Release release(*thread, address, hold, site);
    unlock();
    release.Finish();
  }
  return hold;
}

template <typename Lock>
[[gnu::noinline]] int UnlockSlowly(Lock* lock, const Site& site, int (*unlock)(Lock*)) {
  int result = 0;
  EndHold(lock, site, [&] { result = unlock(lock); });
  return result;
}

template <typename Lock>
[[gnu::always_inline]] inline int Unlock(Lock* lock, int (*const& unlock)(Lock*)) {
  const auto address = reinterpret_cast<uintptr_t>(lock);
  ThreadLocks* thread = CurrentThreadLocks();
  if (thread != nullptr && LoadShared(WaiterCountOf(address)) == 0 &&
      RemoveLatestHold(*thread, address)) [[likely]] {
    return unlock(lock);
  }
  return UnlockSlowly(lock, SiteOfCaller(), unlock);
}

// The C library takes the mutex back inside the call, so any wait for that is part of this one.
template <typename Block>
int WaitOnCondition(pthread_cond_t* condition, ProgramMutex* mutex, const Site& site,
                    bool has_deadline, Block block) {
  const Hold hold = EndHold(mutex, site, [] {});
  int result = 0;
  if (ThreadLocks* thread = RecordingThread()) {
    Wait wait(*thread,
              {reinterpret_cast<uintptr_t>(condition), MarkBeside(condition), LockKind::kCondition},
              site, has_deadline);
    result = block();
    wait.End();
  } else {
    result = block();
  }
  if (result != EPERM && result != ENOTRECOVERABLE) NoteResult(0, mutex, kExclusive, hold.asker);
  return result;
}

int LockMutex(ProgramMutex* mutex) {
  return Acquire(mutex, kExclusive, {}, [=] { return real.mutex_lock(mutex); });
}

int TryMutex(ProgramMutex* mutex) {
  return NoteResult(real.mutex_trylock(mutex), mutex, kExclusive, AskerAt(SiteOfCaller()));
}

int LockMutexUntil(ProgramMutex* mutex, const timespec* time) {
  return Acquire(mutex, kExclusive, {time}, [=] { return real.mutex_timedlock(mutex, time); });
}

int LockMutexByClock(ProgramMutex* mutex, clockid_t clock, const timespec* time) {
  return Acquire(mutex, kExclusive, {time, clock},
                 [=] { return real.mutex_clocklock(mutex, clock, time); });
}

int UnlockMutex(ProgramMutex* mutex) { return Unlock(mutex, real.mutex_unlock); }

template <Sharing kSharing>
int LockRwlock(ProgramRwlock* lock) {
  return Acquire(lock, kSharing, {}, [=] {
    return (kSharing == kShared ? real.rwlock_rdlock : real.rwlock_wrlock)(lock);
  });
}

template <Sharing kSharing>
int TryRwlock(ProgramRwlock* lock) {
  return NoteResult((kSharing == kShared ? real.rwlock_tryrdlock : real.rwlock_trywrlock)(lock),
                    lock, kSharing, AskerAt(SiteOfCaller()));
}

template <Sharing kSharing>
int LockRwlockUntil(ProgramRwlock* lock, const timespec* time) {
  return Acquire(lock, kSharing, {time}, [=] {
    return (kSharing == kShared ? real.rwlock_timedrdlock : real.rwlock_timedwrlock)(lock, time);
  });
}

template <Sharing kSharing>
int LockRwlockByClock(ProgramRwlock* lock, clockid_t clock, const timespec* time) {
  return Acquire(lock, kSharing, {time, clock}, [=] {
    return (kSharing == kShared ? real.rwlock_clockrdlock : real.rwlock_clockwrlock)(lock, clock,
                                                                                     time);
  });
}

int UnlockRwlock(ProgramRwlock* lock) { return Unlock(lock, real.rwlock_unlock); }

int WaitOn(pthread_cond_t* condition, ProgramMutex* mutex) {
  return WaitOnCondition(condition, mutex, SiteOfCaller(), false,
                         [=] { return real.cond_wait(condition, mutex); });
}

int WaitOnUntil(pthread_cond_t* condition, ProgramMutex* mutex, const timespec* time) {
  return WaitOnCondition(condition, mutex, SiteOfCaller(), true,
                         [=] { return real.cond_timedwait(condition, mutex, time); });
}

int WaitOnByClock(pthread_cond_t* condition, ProgramMutex* mutex, clockid_t clock,
                  const timespec* time) {
  return WaitOnCondition(condition, mutex, SiteOfCaller(), true,
                         [=] { return real.cond_clockwait(condition, mutex, clock, time); });
}

template <auto kFunction, typename Lock, typename... Attributes>
int BeginOrEndLife(Lock* lock, Attributes... attributes) {
  ForgetMarkBeside(lock);
  return (real.*kFunction)(lock, attributes...);
}

// Its signature checks the replacement's type, and picks the instance of a template.
template <typename Function>
void Replace(const char* name, std::type_identity_t<Function*> replacement,
             Function** original) CALLSPAN_LOCKED {
  ReplaceImport(ReplacementOf(name, replacement, original));
}

}  // namespace

void ReplaceLockFunctions() {
  // An empty book tells readers that the program took no lock.
  OpenLockBook();
  Replace("pthread_mutex_lock", LockMutex, &real.mutex_lock);
  Replace("pthread_mutex_trylock", TryMutex, &real.mutex_trylock);
  Replace("pthread_mutex_timedlock", LockMutexUntil, &real.mutex_timedlock);
  Replace("pthread_mutex_clocklock", LockMutexByClock, &real.mutex_clocklock);
  Replace("pthread_mutex_unlock", UnlockMutex, &real.mutex_unlock);
  Replace("pthread_mutex_init", BeginOrEndLife<&RealFunctions::mutex_init>, &real.mutex_init);
  Replace("pthread_mutex_destroy", BeginOrEndLife<&RealFunctions::mutex_destroy>,
          &real.mutex_destroy);
  Replace("pthread_rwlock_rdlock", LockRwlock<kShared>, &real.rwlock_rdlock);
  Replace("pthread_rwlock_wrlock", LockRwlock<kExclusive>, &real.rwlock_wrlock);
  Replace("pthread_rwlock_tryrdlock", TryRwlock<kShared>, &real.rwlock_tryrdlock);
  Replace("pthread_rwlock_trywrlock", TryRwlock<kExclusive>, &real.rwlock_trywrlock);
  Replace("pthread_rwlock_timedrdlock", LockRwlockUntil<kShared>, &real.rwlock_timedrdlock);
  Replace("pthread_rwlock_timedwrlock", LockRwlockUntil<kExclusive>, &real.rwlock_timedwrlock);
  Replace("pthread_rwlock_clockrdlock", LockRwlockByClock<kShared>, &real.rwlock_clockrdlock);
  Replace("pthread_rwlock_clockwrlock", LockRwlockByClock<kExclusive>, &real.rwlock_clockwrlock);
  Replace("pthread_rwlock_unlock", UnlockRwlock, &real.rwlock_unlock);
  Replace("pthread_rwlock_init", BeginOrEndLife<&RealFunctions::rwlock_init>, &real.rwlock_init);
  Replace("pthread_rwlock_destroy", BeginOrEndLife<&RealFunctions::rwlock_destroy>,
          &real.rwlock_destroy);
  Replace("pthread_cond_wait", WaitOn, &real.cond_wait);
  Replace("pthread_cond_timedwait", WaitOnUntil, &real.cond_timedwait);
  Replace("pthread_cond_clockwait", WaitOnByClock, &real.cond_clockwait);
  Replace("pthread_cond_init", BeginOrEndLife<&RealFunctions::cond_init>, &real.cond_init);
  Replace("pthread_cond_destroy", BeginOrEndLife<&RealFunctions::cond_destroy>, &real.cond_destroy);
}

}  // namespace callspan::runtime
