// SPDX-License-Identifier: Apache-2.0
#include "runtime/tasks/task_bindings.h"

#include "runtime/os/hash.h"
#include "runtime/os/index_pool.h"

namespace callspan::runtime {

TaskBindings::Entry* TaskBindings::BucketOf(Entry* entries, size_t level, uintptr_t address) {
  return entries + HashToBits(Mix(0, address), BucketBits(level)) * kBucketEntries;
}

TaskBindings::Entry* TaskBindings::EntryOf(uintptr_t address) const {
  for (size_t level = 0; level < kLevels; ++level) {
    Entry* entries = LoadShared(levels_[level]);
    if (entries == nullptr) break;
    Entry* bucket = BucketOf(entries, level, address);
    for (size_t i = 0; i < kBucketEntries; ++i) {
      if (LoadShared(bucket[i].address) == address) return &bucket[i];
    }
  }
  return nullptr;
}

uint64_t TaskBindings::Find(uintptr_t address) const {
  const Entry* entry = EntryOf(address);
  return entry != nullptr ? LoadShared(entry->value) : 0;
}

uint64_t TaskBindings::Take(uintptr_t address) {
  Entry* entry = EntryOf(address);
  if (entry == nullptr) return 0;
  const uint64_t value = LoadShared(entry->value);
  Publish(entry->address, 0U);
  return value;
}

bool TaskBindings::Set(uintptr_t address, uint64_t value) {
  Entry* entry = EntryOf(address);
  for (size_t level = 0; entry == nullptr && level < kLevels; ++level) {
    Entry* entries = MapOnce(levels_[level], kBucketEntries << BucketBits(level));
    if (entries == nullptr) break;
    Entry* bucket = BucketOf(entries, level, address);
    for (size_t i = 0; entry == nullptr && i < kBucketEntries; ++i) {
      uintptr_t none = 0;
      if (LoadShared(bucket[i].address) == 0 &&
          __atomic_compare_exchange_n(&bucket[i].address, &none, address, false, __ATOMIC_ACQUIRE,
                                      __ATOMIC_RELAXED)) {
        entry = &bucket[i];
      }
    }
  }
  if (entry != nullptr) Publish(entry->value, value);
  return entry != nullptr;
}

bool TaskBindings::was_used() const { return LoadShared(levels_[0]) != nullptr; }

}  // namespace callspan::runtime
