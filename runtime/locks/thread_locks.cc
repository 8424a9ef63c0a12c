// SPDX-License-Identifier: Apache-2.0
#include "runtime/locks/thread_locks.h"

#include <string.h>

#include "runtime/core/recording.h"
#include "runtime/core/slow_path.h"

namespace callspan::runtime {
namespace {

constexpr uint32_t kNoEpoch = UINT32_MAX;

constinit ThreadLocks no_thread_locks = [] {
  ThreadLocks none{};
  none.epoch = kNoEpoch;
  return none;
}();

// A recording that has had no room for locks does not try again.
constinit const Recording* recording_without_room = nullptr;

ThreadLocks* AddThreadLocks(Thread& thread) CALLSPAN_LOCKED {
  LockBook* book = OpenLockBook();
  if (book == nullptr || !book->threads().Reserve(state.arena)) return nullptr;
  auto* locks = state.arena.New<ThreadLocks>();
  format::ThreadLocksRecord record{};
  record.tree = thread.tree.id;
  if (locks == nullptr || (locks->record = recording().records.Append(record)) == nullptr)
    return nullptr;
  locks->book = book;
  locks->recording = live.recording;
  book->threads().AppendReserved(locks);
  thread.long_gaps = &locks->long_gaps;
  return locks;
}

void EraseHold(ThreadLocks& thread, uint32_t index) {
  uint64_t* addresses = thread.record->held_addresses;
  for (; index + 1 < thread.hold_count; ++index) {
    addresses[index] = addresses[index + 1];
    thread.holds[index] = thread.holds[index + 1];
  }
  addresses[index] = 0;
  thread.hold_count = index;
}

}  // namespace

constinit __thread ThreadLocks* thread_locks = &no_thread_locks;
constinit uint32_t waiter_counts[1 << kWaiterCountBits] = {};

LockBook* OpenLockBook() {
  if (recording().locks != nullptr) return recording().locks;
  // The threads that waited in the parent of a fork are gone.
  memset(waiter_counts, 0, sizeof(waiter_counts));
  auto* book = state.arena.New<LockBook>();
  if (book != nullptr && book->Open()) recording().locks = book;
  return recording().locks;
}

ThreadLocks* ReadyThreadLocks() {
  if (IsSurelyPaused()) return nullptr;
  if (live.recording != nullptr && live.recording == LoadShared(recording_without_room))
    return nullptr;
  const SlowPath slow(true);
  Thread* thread = slow.thread();
  if (thread == nullptr) return nullptr;
  if (thread->locks == nullptr) {
    const MutexLock lock(live.mutex);
    thread->locks = AddThreadLocks(*thread);
    if (thread->locks == nullptr) {
      recording().records.Warn("no_memory", "there is no room to record the locks of more threads");
      Publish(recording_without_room, live.recording);
      return nullptr;
    }
  }
  ThreadLocks& locks = *thread->locks;
  if (thread_locks != &locks) {
    // An earlier thread may have ended with these.
    CloseWait(locks);
    locks.hold_count = 0;
    memset(locks.record->held_addresses, 0, sizeof(locks.record->held_addresses));
  }
  locks.record->tid = thread->tid;
  locks.epoch = local.epoch;
  return thread_locks = &locks;
}

void CloseWait(ThreadLocks& thread) {
  Publish(thread.record->awaited_address, 0U);
  const uintptr_t address = __atomic_exchange_n(&thread.wait.address, 0, __ATOMIC_ACQ_REL);
  if (address != 0) __atomic_fetch_sub(&WaiterCountOf(address), 1, __ATOMIC_RELAXED);
}

void ClearLockTotals() {
  LockBook* book = recording().locks;
  if (book == nullptr) return;
  book->Clear();
  for (ThreadLocks* thread : book->threads()) thread->record->other_acquisitions = 0;
}

void CountWithoutEntry(ThreadLocks& thread, const LockRef& lock, Sharing sharing) {
  const auto use =
      sharing == Sharing::kShared ? LockBook::Use::kSharedAcquisition : LockBook::Use::kAcquisition;
  uint64_t& others = thread.record->other_acquisitions;
  if (format::Lock* entry = thread.book->NoteUse(lock, use, others)) {
    __atomic_fetch_add(&entry->acquisitions, 1, __ATOMIC_RELAXED);
  } else {
    ++others;
  }
}

// One that another thread has released goes first, and else the oldest.
void MakeRoomForHold(ThreadLocks& thread) {
  uint32_t index = thread.hold_count - 1;
  while (index > 0 && thread.record->held_addresses[index] != 0) --index;
  EraseHold(thread, index);
}

void PollIfDue() {
  if (PollIsDue(ReadTicks())) const SlowPath slow(false);
}

bool RemoveHold(ThreadLocks& thread, uintptr_t address, Hold* hold) {
  for (uint32_t index = thread.hold_count; index-- > 0;) {
    if (thread.record->held_addresses[index] != address) continue;
    *hold = thread.holds[index];
    EraseHold(thread, index);
    return true;
  }
  *hold = {};
  return false;
}

void RemoveOthersHold(ThreadLocks& thread, uintptr_t address) {
  const ArenaVector<ThreadLocks*>& threads = thread.book->threads();
  for (size_t i = 0, count = threads.size(); i < count; ++i) {
    for (uint64_t& held : threads[i]->record->held_addresses) {
      uint64_t expected = address;
      if (LoadShared(held) == address)
        __atomic_compare_exchange_n(&held, &expected, 0, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    }
  }
}

}  // namespace callspan::runtime
