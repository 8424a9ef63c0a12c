// SPDX-License-Identifier: Apache-2.0
// Memory straight from the kernel: the program's allocator may be instrumented or interrupted.
#ifndef CALLSPAN_RUNTIME_OS_MEMORY_H_
#define CALLSPAN_RUNTIME_OS_MEMORY_H_

#include <stddef.h>

#include <new>

namespace callspan::runtime {

// Zeroed private pages, or null.
void* MapPages(size_t size);
void UnmapPages(void* pages, size_t size);

// Hands out zeroed memory that is never freed. The caller provides the locking.
class Arena {
 public:
  // Aligned to 16 bytes, or to a cache line if it is that large; null if there is no memory.
  void* Allocate(size_t size);
  // The same for a hash table, all of whose pages will be used. A search reads a page before it
  // writes there, which would take two page faults.
  void* AllocateTable(size_t size);
  // Empty if there is no memory.
  const char* Copy(const char* text);

  template <typename T>
  T* New(size_t count = 1) {
    return static_cast<T*>(Allocate(sizeof(T) * count));
  }

  // As New, for a type whose constructor must run.
  template <typename T, typename... Arguments>
  T* Make(Arguments&... arguments) {
    void* memory = Allocate(sizeof(T));
    return memory != nullptr ? new (memory) T(arguments...) : nullptr;
  }

 private:
  char* next_ = nullptr;
  size_t left_ = 0;
};

// A growing array of plain values. Outgrown storage stays in the arena, so a reader that races
// with Append sees old values rather than unmapped memory.
template <typename T>
class ArenaVector {
 public:
  bool Append(Arena& arena, const T& value) {
    if (!Reserve(arena)) return false;
    AppendReserved(value);
    return true;
  }

  // Makes room for one more.
  bool Reserve(Arena& arena) {
    if (!full()) return true;
    const size_t capacity = capacity_ == 0 ? 8 : 2 * capacity_;
    T* grown = arena.New<T>(capacity);
    if (grown == nullptr) return false;
    for (size_t i = 0; i < size_; ++i) grown[i] = items_[i];
    __atomic_store_n(&items_, grown, __ATOMIC_RELEASE);
    capacity_ = capacity;
    return true;
  }

  void AppendReserved(const T& value) {
    items_[size_] = value;
    __atomic_store_n(&size_, size_ + 1, __ATOMIC_RELEASE);
  }

  void Truncate(size_t size) { size_ = size; }

  size_t size() const { return __atomic_load_n(&size_, __ATOMIC_ACQUIRE); }
  bool full() const { return size_ == capacity_; }
  T& operator[](size_t index) const { return items_[index]; }
  T* begin() const { return items_; }
  T* end() const { return items_ + size_; }

 private:
  T* items_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OS_MEMORY_H_
