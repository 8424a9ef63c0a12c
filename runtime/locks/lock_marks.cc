// SPDX-License-Identifier: Apache-2.0
#include "runtime/locks/lock_marks.h"

#include <string.h>

#include "runtime/modules/mappings.h"
#include "runtime/os/hash.h"

namespace callspan::runtime {
namespace {

constexpr uint32_t kSetBits = 10;
constexpr uint32_t kWays = 8;

struct MarkSet {
  uintptr_t addresses[kWays];  // Zero where free.
  LockMark marks[kWays];
};

constinit MarkSet sets[1 << kSetBits] = {};

MarkSet& SetOf(uintptr_t address) { return sets[HashToBits(address, kSetBits)]; }

}  // namespace

constinit bool locks_are_glibcs = false;

void IdentifyLockImplementation(uintptr_t lock_function) {
  static bool identified = false;
  if (LoadShared(identified)) return;
  const Exclusive exclusive;
  MemoryReader memory;
  const Mapping* mapping = FindMapping(memory, lock_function);
  const char* name = mapping != nullptr ? mapping->loaded_name : "";
  const auto ends_with = [name](const char* end) {
    return strcmp(name + Excess(strlen(name), strlen(end)), end) == 0;
  };
  Publish(locks_are_glibcs, ends_with("/libc.so.6") || ends_with("/libpthread.so.0"));
  Publish(identified, true);
}

LockMark* MarkBeside(const void* lock) {
  const auto address = reinterpret_cast<uintptr_t>(lock);
  MarkSet& set = SetOf(address);
  for (uint32_t way = 0; way < kWays; ++way) {
    if (LoadShared(set.addresses[way]) == address) return &set.marks[way];
  }
  for (uint32_t way = 0; way < kWays; ++way) {
    uintptr_t found = 0;
    if (__atomic_compare_exchange_n(&set.addresses[way], &found, address, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE) ||
        found == address) {
      return &set.marks[way];
    }
  }
  return nullptr;
}

void ForgetMarkBeside(const void* lock) {
  const auto address = reinterpret_cast<uintptr_t>(lock);
  MarkSet& set = SetOf(address);
  for (uint32_t way = 0; way < kWays; ++way) {
    if (LoadShared(set.addresses[way]) != address) continue;
    set.marks[way] = {};
    Publish(set.addresses[way], 0U);
  }
}

}  // namespace callspan::runtime
