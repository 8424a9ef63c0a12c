// SPDX-License-Identifier: Apache-2.0
// A zeroed array for the length of one call of the API, outside the program's allocator.
#ifndef CALLSPAN_RUNTIME_API_PAGE_ARRAY_H_
#define CALLSPAN_RUNTIME_API_PAGE_ARRAY_H_

#include <stddef.h>

#include "runtime/os/arch.h"
#include "runtime/os/memory.h"

namespace callspan::runtime::api {

template <typename T>
class PageArray {
 public:
  explicit PageArray(size_t count)
      : bytes_(Max<size_t>(count, 1) * sizeof(T)), items_(static_cast<T*>(MapPages(bytes_))) {}
  ~PageArray() {
    if (items_ != nullptr) UnmapPages(items_, bytes_);
  }
  PageArray(const PageArray&) = delete;
  PageArray& operator=(const PageArray&) = delete;

  bool ok() const { return items_ != nullptr; }
  T& operator[](size_t index) const { return items_[index]; }

 private:
  size_t bytes_;
  T* items_;
};

}  // namespace callspan::runtime::api

#endif  // CALLSPAN_RUNTIME_API_PAGE_ARRAY_H_
