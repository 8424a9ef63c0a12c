// SPDX-License-Identifier: Apache-2.0
#include "runtime/locks/lock_book.h"

#include <type_traits>

#include "runtime/core/recording.h"
#include "runtime/modules/mappings.h"
#include "runtime/os/hash.h"

namespace callspan::runtime {
namespace {

using format::Lock;
using format::LockPath;

// Above a mark's count of acquisitions stands a generation, which tells a count from before a fork
// or a drop.
constexpr uint32_t kGenerationShift = 24;
constexpr uint32_t kMostAcquisitions = 1 << (kGenerationShift - 1);

uint32_t NewGeneration() CALLSPAN_LOCKED {
  static uint32_t count = 0;
  return (count++ % 255 + 1) << kGenerationShift;
}

struct ModulePlace {
  uint32_t module;
  uint64_t address;
};

// Zeros for an address in no module.
ModulePlace PlaceOf(uintptr_t address) CALLSPAN_LOCKED {
  MemoryReader memory;
  const Mapping* mapping = address != 0 ? FindMapping(memory, address) : nullptr;
  const uint32_t module = mapping != nullptr ? recording().modules.FileIdOf(*mapping->module) : 0;
  return {module, module != 0 ? address - mapping->bias : 0};
}

// Never zero. Among so few keys, two with the same 63 bits are not to be expected.
uintptr_t HashOf(const LockPathKey& key) {
  uint64_t hash = 0;
  for (const uint64_t part :
       {reinterpret_cast<uintptr_t>(key.node), key.return_address,
        uint64_t{key.tree} << 32 | key.lock << 2 | uint32_t{key.lacks_asker} << 1 |
            static_cast<uint32_t>(key.role)}) {
    hash = Mix(hash, part);
  }
  return hash | 1;
}

}  // namespace

template <typename Entry>
Entry* LockBook::Append(Room& room, const Entry& entry) {
  constexpr uint64_t kFewestEntries = 32;
  constexpr uint64_t kMostEntries = 2048;
  if (room.used == room.size) {
    const uint64_t size =
        Min(Max<uint64_t>(entry.id, kFewestEntries), kMostEntries) * sizeof(entry);
    format::ChunkHeader* chunk = recording().file.AllocateChunk(
        std::is_same_v<Entry, Lock> ? format::ChunkKind::kLocks : format::ChunkKind::kLockPaths,
        size, Need::kPaths);
    if (chunk == nullptr) return nullptr;
    room = {chunk, 0, size};
  }
  auto* stored = reinterpret_cast<Entry*>(PayloadOf(room.chunk) + room.used);
  *stored = entry;
  Publish(room.chunk->used, room.used += sizeof(entry));
  return stored;
}

bool LockBook::Open() {
  generation_ = NewGeneration();
  return AddLock(0, format::LockKind::kMutex) != nullptr &&
         AddLock(0, format::LockKind::kCondition) != nullptr;
}

Lock* LockBook::AddLock(uintptr_t address, format::LockKind kind) {
  const ModulePlace place = PlaceOf(address);
  const uint32_t id = lock_count_ + 1;
  Lock* entry =
      Append(lock_room_, Lock{id, kind, address, place.address, place.module, 0, 0, 0, 0, 0});
  Publish(locks_full_, entry == nullptr || id + 1 == kMaxLocks);
  if (entry == nullptr) return nullptr;
  Publish(entries_[id], entry);
  Publish(lock_count_, id);
  return entry;
}

inline bool LockBook::IsStatic(uintptr_t address) {
  const uintptr_t page = address / MemoryReader::kPageSize;
  uintptr_t& known = dynamic_pages_[page % (sizeof(dynamic_pages_) / sizeof(page))];
  if (LoadShared(known) == page) return false;
  if (FindPinnedMapping(address) != nullptr) return true;
  Publish(known, page);
  return false;
}

inline bool LockBook::HasEarnedEntry(uintptr_t address, uint32_t waits, uint32_t acquisitions) {
  // Until the book has so many entries: any lock gets one; a static one; one that is waited for.
  constexpr uint32_t kRoomForAny = 1024;
  constexpr uint32_t kRoomForStatic = 4096;
  constexpr uint32_t kRoomForContended = 6144;
  // From there, the waits that it takes double each time that so many more have been added.
  constexpr uint32_t kEntriesPerDoubling = 128;
  constexpr uint64_t kAcquisitionsWorthAWait = 1024;
  if (LoadShared(locks_full_)) return false;
  const uint32_t count = LoadShared(lock_count_);
  if (count < kRoomForAny) return true;
  if (count < kRoomForStatic && acquisitions == 0 && IsStatic(address)) return true;
  const uint64_t worth = waits + acquisitions / kAcquisitionsWorthAWait;
  return worth >> (Excess(count, kRoomForContended) / kEntriesPerDoubling) != 0;
}

[[gnu::noinline]] Lock* LockBook::GiveEntry(const LockRef& lock, uint32_t acquisitions,
                                            uint64_t& other_acquisitions) {
  const Exclusive exclusive;
  // A waiter or another reader may have been quicker.
  Lock* entry = Find(lock);
  if (entry != nullptr || locks_full_) return entry;
  if ((entry = AddLock(lock.address, lock.kind)) == nullptr) return nullptr;
  entry->acquisitions = acquisitions;
  other_acquisitions -= acquisitions;
  Publish(lock.mark->entry_and_waits, lock_count_);
  return entry;
}

Lock* LockBook::NoteUse(const LockRef& lock, Use use, uint64_t& other_acquisitions) {
  if (lock.mark == nullptr) return nullptr;
  LockMark& mark = *lock.mark;
  const uint32_t generation = LoadShared(generation_);
  const uint32_t counted = LoadShared(mark.acquisitions) ^ generation;
  const uint32_t acquisitions = counted >> kGenerationShift == 0 ? counted : 0;
  // The waits are counted above the bits of the entry's id.
  const uint32_t waits =
      (use == Use::kWait ? __atomic_add_fetch(&mark.entry_and_waits, kMaxLocks, __ATOMIC_RELAXED)
                         : LoadShared(mark.entry_and_waits)) /
      kMaxLocks;
  if (HasEarnedEntry(lock.address, waits, acquisitions)) [[unlikely]]
    return GiveEntry(lock, acquisitions, other_acquisitions);
  if (use == Use::kWait || acquisitions >= kMostAcquisitions) return nullptr;
  if (use == Use::kSharedAcquisition && acquisitions != 0) {
    __atomic_fetch_add(&mark.acquisitions, 1, __ATOMIC_RELAXED);
  } else {
    Publish(mark.acquisitions, generation + acquisitions + 1);
  }
  return nullptr;
}

LockPath* LockBook::AddPath(const LockPathKey& key, uintptr_t hash) {
  const ModulePlace site = PlaceOf(Excess(key.return_address, 1));
  LockPath* path = nullptr;
  if (path_count_ < kMaxPaths && paths_.Reserve(state.arena, path_count_ + 1)) {
    path = Append(path_room_, LockPath{path_count_ + 1, key.lock, key.role, key.tree,
                                       reinterpret_cast<uintptr_t>(key.node), site.address,
                                       site.module, key.lacks_asker, 0, 0});
  }
  if (path == nullptr) {
    Publish(paths_full_, true);
    recording().records.Warn("too_many_lock_paths",
                             "there is no room for more call paths that wait for locks or hold "
                             "them: later ones are missing, and the locks' totals go on");
    return nullptr;
  }
  ++path_count_;
  paths_.Add(state.arena, hash, path);
  return path;
}

LockPath* LockBook::FindOrAddPath(const LockPathKey& key) {
  const uintptr_t hash = HashOf(key);
  if (LockPath* const* known = paths_.Find(hash)) return *known;
  if (LoadShared(paths_full_)) return nullptr;
  const Exclusive exclusive;
  if (LockPath* const* known = paths_.Find(hash)) return *known;
  return paths_full_ ? nullptr : AddPath(key, hash);
}

void LockBook::Clear() {
  Publish(generation_, NewGeneration());
  for (uint32_t id = 1; id <= lock_count_; ++id) {
    Lock& lock = *entries_[id];
    lock.acquisitions = lock.waits = lock.wait_ticks = lock.longest_wait_ticks = 0;
  }
  paths_.ForEach([](uintptr_t, LockPath* path) { path->waits = path->wait_ticks = 0; });
}

}  // namespace callspan::runtime
