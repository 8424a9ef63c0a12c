// SPDX-License-Identifier: Apache-2.0
#include "runtime/unwind/rule_cache.h"

#include "runtime/os/arch.h"
#include "runtime/os/hash.h"

namespace callspan::runtime {
namespace {

constexpr uint32_t kEntryBits = 11;

struct alignas(64) Entry {
  uint32_t version;  // Odd while the entry is being written.
  uint32_t mapping;
  uintptr_t address;
  FrameRules rules;
};
static_assert(sizeof(Entry) == 64);

constinit Entry entries[1U << kEntryBits] = {};

}  // namespace

bool FindCachedFrameRules(MemoryReader& memory, const Mapping& mapping, uintptr_t address,
                          FrameRules* rules) {
  Entry& entry = entries[HashToBits(address, kEntryBits)];
  uint32_t version = LoadShared(entry.version);
  const bool stable = version % 2 == 0;
  if (stable && entry.address == address && entry.mapping == mapping.serial) {
    *rules = entry.rules;
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    if (LoadShared(entry.version) == version) return true;
  }
  // The search touches a dozen pages of a large table, at the first call of every function.
  if (mapping.IsPinned()) memory.Trust(mapping.unwind_segment);
  if (!FindFrameRules(memory, mapping.unwind_table, address, rules)) return false;
  if (stable && __atomic_compare_exchange_n(&entry.version, &version, version + 1, false,
                                            __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)) {
    __atomic_thread_fence(__ATOMIC_RELEASE);
    entry.mapping = mapping.serial;
    entry.address = address;
    entry.rules = *rules;
    Publish(entry.version, version + 2);
  }
  return true;
}

}  // namespace callspan::runtime
