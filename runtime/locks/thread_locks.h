// SPDX-License-Identifier: Apache-2.0
// What a thread holds and waits for. Taking and releasing a lock that nobody waits for does only
// what is inline here: no clock is read, and no call path is looked up.
#ifndef CALLSPAN_RUNTIME_LOCKS_THREAD_LOCKS_H_
#define CALLSPAN_RUNTIME_LOCKS_THREAD_LOCKS_H_

#include <stdint.h>

#include "runtime/core/long_gaps.h"
#include "runtime/format/records.h"
#include "runtime/locks/lock_book.h"
#include "runtime/os/hash.h"

namespace callspan::runtime {

// The call that took a lock; zeros if it is unknown.
struct Asker {
  uintptr_t return_address;
  uintptr_t stack_pointer;
};

struct Hold {
  Asker asker;
  uint64_t start_ticks;  // Zero if nobody was waiting then.
};

// A holder's part in another thread's wait.
struct Blame {
  uint64_t holder;  // Its tid, above the id of its LockPath.
  uint64_t ticks;
};

// The holders of the lock read and change this, so it has a cache line of its own.
struct alignas(64) OpenWait {
  uintptr_t address;      // Of the lock; zero if the thread waits for none.
  uint64_t blamed_ticks;  // Its start, plus what has been charged to holders.
  uint32_t lock;          // Lock::id.
  Blame most_blamed;
  Blame latest_blamed;
};

// Never freed. It passes to another thread with its Thread.
struct ThreadLocks {
  uint32_t epoch;  // Equals live.epoch while the rest is up to date.
  uint32_t hold_count;
  LockBook* book;
  format::ThreadLocksRecord* record;
  Hold holds[format::kMaxHeldLocks];  // As the record's `held_addresses`.
  const Recording* recording;
  LongGaps long_gaps;
  OpenWait wait;
};

[[gnu::visibility("hidden"),
  gnu::tls_model("initial-exec")]] extern constinit __thread ThreadLocks* thread_locks;

// How many threads wait for the locks whose addresses have each hash.
inline constexpr uint32_t kWaiterCountBits = 10;
[[gnu::visibility("hidden")]] extern constinit uint32_t waiter_counts[1 << kWaiterCountBits];

inline uint32_t& WaiterCountOf(uintptr_t address) {
  return waiter_counts[HashToBits(address, kWaiterCountBits)];
}

// Null unless the thread is recording locks, and has taken one since the latest start.
inline ThreadLocks* CurrentThreadLocks() {
  ThreadLocks* thread = thread_locks;
  return thread->epoch == LoadShared(live.epoch) ? thread : nullptr;
}

// For where CurrentThreadLocks is null: does what is due, and gives null if locks are still not
// recorded.
ThreadLocks* ReadyThreadLocks();

// As CurrentThreadLocks, but also for pauses, in which the thread's list of holds must still
// shrink.
inline ThreadLocks* OwnThreadLocks() {
  ThreadLocks* thread = thread_locks;
  return thread->recording == live.recording && thread->book != nullptr ? thread : nullptr;
}

// The recording's, which is made at the first call. Null if there is no room.
LockBook* OpenLockBook() CALLSPAN_LOCKED;

// Withdraws the thread's wait, if it has one.
void CloseWait(ThreadLocks& thread);

// Sets the recording's figures of locks to zero, for a drop.
void ClearLockTotals() CALLSPAN_LOCKED;

enum class Sharing { kExclusive, kShared };

// The rare cases of AddHold.
void CountWithoutEntry(ThreadLocks& thread, const LockRef& lock, Sharing sharing);
void MakeRoomForHold(ThreadLocks& thread);
void PollIfDue();

// Returns false if the thread is not known to hold the lock.
bool RemoveHold(ThreadLocks& thread, uintptr_t address, Hold* hold);

// For a mutex that is released by another thread than took it.
void RemoveOthersHold(ThreadLocks& thread, uintptr_t address);

[[gnu::always_inline]] inline void AddHold(ThreadLocks& thread, const LockRef& lock,
                                           Sharing sharing, Asker asker) {
  // A program without probes has nothing else that would notice `callspan control`.
  constexpr uint64_t kAcquisitionsPerPoll = 1024;
  if (format::Lock* entry = thread.book->Find(lock)) [[likely]] {
    const uint64_t count = sharing == Sharing::kExclusive
                               ? ++entry->acquisitions
                               : __atomic_add_fetch(&entry->acquisitions, 1, __ATOMIC_RELAXED);
    if (count % kAcquisitionsPerPoll == 0) [[unlikely]]
      PollIfDue();
  } else {
    CountWithoutEntry(thread, lock, sharing);
  }
  if (thread.hold_count == format::kMaxHeldLocks) [[unlikely]]
    MakeRoomForHold(thread);
  const uint32_t index = thread.hold_count++ % format::kMaxHeldLocks;
  SignalFence();
  thread.record->held_addresses[index] = lock.address;
  thread.holds[index] = {asker, LoadShared(WaiterCountOf(lock.address)) != 0 ? ReadTicks() : 0};
}

// Returns false unless that is the lock that the thread took last.
[[gnu::always_inline]] inline bool RemoveLatestHold(ThreadLocks& thread, uintptr_t address) {
  const uint32_t count = thread.hold_count;
  if (count == 0 || thread.record->held_addresses[count - 1] != address) return false;
  thread.record->held_addresses[count - 1] = 0;
  SignalFence();
  thread.hold_count = count - 1;
  return true;
}

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_LOCKS_THREAD_LOCKS_H_
