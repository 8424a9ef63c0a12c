// SPDX-License-Identifier: Apache-2.0
// Which task a suspended coroutine or fiber works for, by its address. It takes no lock: only the
// thread that runs the coroutine or fiber uses its address.
#ifndef CALLSPAN_RUNTIME_TASKS_TASK_BINDINGS_H_
#define CALLSPAN_RUNTIME_TASKS_TASK_BINDINGS_H_

#include <stddef.h>
#include <stdint.h>

namespace callspan::runtime {

class TaskBindings {
 public:
  // Zero if there is none.
  uint64_t Find(uintptr_t address) const;
  // Finds a value and removes it.
  uint64_t Take(uintptr_t address);
  // Returns false if there is no room.
  bool Set(uintptr_t address, uint64_t value);

  bool was_used() const;

 private:
  struct Entry {
    uintptr_t address;  // Zero if free.
    uint64_t value;
  };

  // An address has one bucket in each level, and a larger level is used only when the buckets
  // before it are full. So nothing is ever moved, and a removal leaves no mark.
  static constexpr size_t kLevels = 5;
  static constexpr size_t kBucketEntries = 8;

  static constexpr size_t BucketBits(size_t level) { return 7 + 3 * level; }
  static Entry* BucketOf(Entry* entries, size_t level, uintptr_t address);
  Entry* EntryOf(uintptr_t address) const;

  Entry* levels_[kLevels] = {};
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_TASKS_TASK_BINDINGS_H_
