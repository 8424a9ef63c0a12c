// SPDX-License-Identifier: Apache-2.0
// The locks of one recording, and the call paths that waited for them and held them. A program may
// make locks without end, and their ends cannot be seen. So the fuller the book is, the more a lock
// must have been used to get an entry; until then its mark counts its uses.
#ifndef CALLSPAN_RUNTIME_LOCKS_LOCK_BOOK_H_
#define CALLSPAN_RUNTIME_LOCKS_LOCK_BOOK_H_

#include <stdint.h>

#include "runtime/format/locks.h"
#include "runtime/format/node.h"
#include "runtime/locks/lock_marks.h"
#include "runtime/os/address_map.h"
#include "runtime/process/process_state.h"

namespace callspan::format {
struct ChunkHeader;
}

namespace callspan::runtime {

struct ThreadLocks;

// A lock that the program has passed to a function.
struct LockRef {
  uintptr_t address;
  LockMark* mark;  // May be null.
  format::LockKind kind;
};

struct LockPathKey {
  uint32_t lock;
  format::LockRole role;
  uint32_t tree;
  const format::Node* node;
  uintptr_t return_address;  // Of the call that asked for the lock; zero if it is unknown.
  bool lacks_asker;
};

// Made in zeroed memory.
class LockBook {
 public:
  enum class Use { kAcquisition, kSharedAcquisition, kWait };

  // Returns false if there is no room.
  bool Open() CALLSPAN_LOCKED;

  // Null unless the lock has an entry of its own.
  [[gnu::always_inline]] format::Lock* Find(const LockRef& lock) const {
    if (lock.mark == nullptr) return nullptr;
    format::Lock* entry = LoadShared(entries_[LoadShared(lock.mark->entry_and_waits) % kMaxLocks]);
    return entry != nullptr && entry->address == lock.address ? entry : nullptr;
  }

  // Notes a use of a lock that Find has missed, and gives it an entry if it has now earned one.
  // The entry has the earlier acquisitions, which are taken from `other_acquisitions`.
  format::Lock* NoteUse(const LockRef& lock, Use use, uint64_t& other_acquisitions);

  // The entry for those of this kind that have none.
  format::Lock& Others(format::LockKind kind) const {
    return *entries_[kind == format::LockKind::kCondition ? format::kOtherConditions
                                                          : format::kOtherLocks];
  }

  // Null if there is no room.
  format::LockPath* FindOrAddPath(const LockPathKey& key);

  // Sets all figures to zero, for a drop.
  void Clear() CALLSPAN_LOCKED;

  // Append under the process's lock.
  ArenaVector<ThreadLocks*>& threads() { return threads_; }

 private:
  static constexpr uint32_t kMaxLocks = 8192;
  static constexpr uint32_t kMaxPaths = 65536;

  bool IsStatic(uintptr_t address);
  bool HasEarnedEntry(uintptr_t address, uint32_t waits, uint32_t acquisitions);
  format::Lock* GiveEntry(const LockRef& lock, uint32_t acquisitions, uint64_t& other_acquisitions);
  format::Lock* AddLock(uintptr_t address, format::LockKind kind) CALLSPAN_LOCKED;
  format::LockPath* AddPath(const LockPathKey& key, uintptr_t hash) CALLSPAN_LOCKED;

  format::Lock* entries_[kMaxLocks];  // By id. The first stays null.
  uint32_t lock_count_;
  uint32_t path_count_ CALLSPAN_GUARDED;
  bool locks_full_;
  bool paths_full_;
  uint32_t generation_;                  // As it stands in LockMark::acquisitions.
  AddressMap<format::LockPath*> paths_;  // By the hash of their keys.
  ArenaVector<ThreadLocks*> threads_;
  // Pages that were lately found to be in no module, by their numbers' low bits.
  alignas(64) uintptr_t dynamic_pages_[256];
  // The unused part of the latest chunk of each kind.
  struct Room {
    format::ChunkHeader* chunk;
    uint64_t used;
    uint64_t size;
  };
  Room lock_room_ CALLSPAN_GUARDED;
  Room path_room_ CALLSPAN_GUARDED;

  template <typename Entry>
  static Entry* Append(Room& room, const Entry& entry) CALLSPAN_LOCKED;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_LOCKS_LOCK_BOOK_H_
