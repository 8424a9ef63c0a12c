// SPDX-License-Identifier: Apache-2.0
// What selectors need from their surroundings. The runtime has no malloc, so the caller supplies
// it.
#ifndef CALLSPAN_RUNTIME_SELECT_HOST_H_
#define CALLSPAN_RUNTIME_SELECT_HOST_H_

#include <stddef.h>

namespace callspan::select {

struct Host {
  using Append = void (*)(void* sink, const char* data, size_t size);

  void* (*allocate)(size_t size);  // Null if there is no memory. Called a few times for each list.
  void (*release)(void* memory, size_t size);
  // Passes the whole file to `append`, in pieces of any size. Returns null, or why it could not.
  const char* (*read_file)(const char* path, Append append, void* sink);
};

// A growing array of trivial values. It has no destructor, so that it can be a global of the
// runtime.
template <typename T>
class Array {
 public:
  [[nodiscard]] bool Append(const Host& host, const T* values, size_t count) {
    if (count == 0) return true;
    if (size_ + count > capacity_ && !Grow(host, 2 * (size_ + count) + 4096 / sizeof(T)))
      return false;
    __builtin_memcpy(data_ + size_, values, count * sizeof(T));
    size_ += count;
    return true;
  }
  [[nodiscard]] bool AssignZeros(const Host& host, size_t count) {
    Release(host);
    if (!Grow(host, count)) return false;
    __builtin_memset(static_cast<void*>(data_), 0, count * sizeof(T));
    size_ = count;
    return true;
  }
  void Clear() { size_ = 0; }
  void Release(const Host& host) {
    if (data_ != nullptr) host.release(data_, capacity_ * sizeof(T));
    *this = {};
  }

  size_t size() const { return size_; }
  T* begin() const { return data_; }
  T* end() const { return data_ + size_; }
  T& operator[](size_t index) const { return data_[index]; }

 private:
  bool Grow(const Host& host, size_t capacity) {
    T* grown = static_cast<T*>(host.allocate(capacity * sizeof(T)));
    if (grown == nullptr) return false;
    if (data_ != nullptr) {
      __builtin_memcpy(grown, data_, size_ * sizeof(T));
      host.release(data_, capacity_ * sizeof(T));
    }
    data_ = grown;
    capacity_ = capacity;
    return true;
  }

  T* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace callspan::select

#endif  // CALLSPAN_RUNTIME_SELECT_HOST_H_
