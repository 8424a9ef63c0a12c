// SPDX-License-Identifier: Apache-2.0
// A bounded pool of items that threads take and give back without a lock. Its pages are mapped as
// they are needed, and never unmapped.
#ifndef CALLSPAN_RUNTIME_OS_INDEX_POOL_H_
#define CALLSPAN_RUNTIME_OS_INDEX_POOL_H_

#include <stdint.h>

#include "runtime/os/arch.h"
#include "runtime/os/memory.h"

namespace callspan::runtime {

// The pages at `place`, which the first thread to ask maps. Null if there is no memory.
template <typename T>
T* MapOnce(T*& place, size_t count) {
  T* known = LoadShared(place);
  if (known != nullptr) return known;
  auto* mapped = static_cast<T*>(MapPages(count * sizeof(T)));
  if (mapped == nullptr || __atomic_compare_exchange_n(&place, &known, mapped, false,
                                                       __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
    return mapped;
  }
  UnmapPages(mapped, count * sizeof(T));
  return known;
}

// An Item has a `uint32_t next`, which links the free ones. Indexes run from 1 to kSize - 1.
template <typename Item, uint32_t kSize>
class IndexPool {
 public:
  // Zero if none is left. A new item is zeroed; any other is as it was given back.
  uint32_t Take() {
    uint64_t head = LoadShared(free_);
    while (const auto index = static_cast<uint32_t>(head)) {
      if (ReplaceHead(head, LoadShared((*this)[index].next))) return index;
    }
    if (LoadShared(made_) >= kSize) return 0;
    const uint32_t index = __atomic_add_fetch(&made_, 1, __ATOMIC_RELAXED);
    return index < kSize && MapOnce(pages_[index / kPageItems], kPageItems) != nullptr ? index : 0;
  }

  // Gives back the items that `next` links, from `first` to `last`.
  void GiveBack(uint32_t first, uint32_t last) {
    uint64_t head = LoadShared(free_);
    do {
      Publish((*this)[last].next, static_cast<uint32_t>(head));
    } while (!ReplaceHead(head, first));
  }

  Item& operator[](uint32_t index) const { return pages_[index / kPageItems][index % kPageItems]; }

  // For an index that may never have been taken.
  Item* Find(uint32_t index) const {
    Item* page = index < kSize ? LoadShared(pages_[index / kPageItems]) : nullptr;
    return page != nullptr ? page + index % kPageItems : nullptr;
  }

  // No higher index has been taken.
  uint32_t last_index() const { return Min(LoadShared(made_), kSize - 1); }

 private:
  static constexpr uint32_t kPageItems = 2048;
  static_assert(kSize % kPageItems == 0);

  // The high half counts changes, so that a head which left and came back is not taken for the
  // same.
  bool ReplaceHead(uint64_t& head, uint32_t index) {
    return __atomic_compare_exchange_n(&free_, &head, ((head >> 32) + 1) << 32 | index, true,
                                       __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
  }

  uint64_t free_ = 0;
  uint32_t made_ = 0;
  Item* pages_[kSize / kPageItems] = {};
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OS_INDEX_POOL_H_
