// SPDX-License-Identifier: Apache-2.0
// A hash table from an address to a small value. Finding needs no lock; changing needs the
// process's.
#ifndef CALLSPAN_RUNTIME_OS_ADDRESS_MAP_H_
#define CALLSPAN_RUNTIME_OS_ADDRESS_MAP_H_

#include <stddef.h>
#include <stdint.h>

#include "runtime/os/arch.h"
#include "runtime/os/hash.h"
#include "runtime/os/memory.h"

namespace callspan::runtime {

template <typename Value>
class AddressMap {
 public:
  // The address is not zero, here and below.
  [[gnu::always_inline]] const Value* Find(uintptr_t address) const {
    Table* table = LoadShared(table_);
    if (table == nullptr) return nullptr;
    for (size_t index = Hash(address);; ++index) {
      const Slot& slot = table->slots()[index & table->mask];
      const uintptr_t found = LoadShared(slot.address);
      if (found == address) [[likely]]
        return &slot.value;
      if (found == 0) return nullptr;
    }
  }

  // For an address that is absent. Returns false if there is no memory.
  bool Add(Arena& arena, uintptr_t address, const Value& value) {
    if (!Reserve(arena, size_ + 1)) return false;
    Place(*table_, address, value);
    ++size_;
    return true;
  }

  // An outgrown table stays in the arena, for readers that are still in it.
  bool Reserve(Arena& arena, size_t count) {
    if (table_ != nullptr && 2 * count <= table_->mask) return true;
    size_t capacity = 64;
    while (capacity <= 2 * count) capacity *= 2;
    auto* grown = static_cast<Table*>(arena.AllocateTable(sizeof(Table) + capacity * sizeof(Slot)));
    if (grown == nullptr) return false;
    grown->mask = capacity - 1;
    for (size_t i = 0; table_ != nullptr && i <= table_->mask; ++i) {
      const Slot& slot = table_->slots()[i];
      if (slot.address != 0) Place(*grown, slot.address, slot.value);
    }
    Publish(table_, grown);
    return true;
  }

  template <typename Visit>
  void ForEach(Visit visit) {
    for (size_t i = 0; size_ != 0 && i <= table_->mask; ++i) {
      Slot& slot = table_->slots()[i];
      if (slot.address != 0) visit(slot.address, slot.value);
    }
  }

  // Only while nobody reads.
  void Clear() {
    for (size_t i = 0; size_ != 0 && i <= table_->mask; ++i) table_->slots()[i].address = 0;
    size_ = 0;
  }

 private:
  struct Slot {
    uintptr_t address;
    Value value;
  };
  struct Table {
    size_t mask;

    Slot* slots() { return reinterpret_cast<Slot*>(this + 1); }
  };

  static size_t Hash(uintptr_t address) { return HashToBits(address, 28); }

  static void Place(Table& table, uintptr_t address, const Value& value) {
    size_t index = Hash(address);
    while (table.slots()[index & table.mask].address != 0) ++index;
    Slot& slot = table.slots()[index & table.mask];
    slot.value = value;
    Publish(slot.address, address);
  }

  Table* table_ = nullptr;
  size_t size_ = 0;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OS_ADDRESS_MAP_H_
