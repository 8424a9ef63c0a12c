// SPDX-License-Identifier: Apache-2.0
// Changes a loaded module, whatever the protection of its pages.
#ifndef CALLSPAN_RUNTIME_IMPORTS_IMAGE_WRITER_H_
#define CALLSPAN_RUNTIME_IMPORTS_IMAGE_WRITER_H_

#include <stdint.h>

#include "runtime/os/elf_notes.h"

namespace callspan::runtime {

// A segment is writable from the first write to it until the end of the writer's scope. Code stays
// executable meanwhile, since other threads may be running it.
class ImageWriter {
 public:
  explicit ImageWriter(const LoadedImage& image) : image_(image) {}
  ~ImageWriter();
  ImageWriter(const ImageWriter&) = delete;
  ImageWriter& operator=(const ImageWriter&) = delete;

  // In one store. Returns false if the system forbids it.
  template <typename T>
  bool Write(const void* place, T value) {
    using Unaligned [[gnu::aligned(1), gnu::may_alias]] = T;
    if (!Open(reinterpret_cast<uintptr_t>(place))) return false;
    __atomic_thread_fence(__ATOMIC_RELEASE);
    *static_cast<volatile Unaligned*>(const_cast<void*>(place)) = value;
    return true;
  }

  // Minus the error number of the latest failure, or zero.
  long error() const { return error_; }

 private:
  struct Pages {
    uintptr_t start;
    uintptr_t size;
    int protection;
  };

  Pages PagesAround(uintptr_t address) const;
  bool Open(uintptr_t address);
  void CloseAll();

  static constexpr size_t kMostOpen = 4;

  const LoadedImage& image_;
  Pages open_[kMostOpen] = {};
  size_t open_count_ = 0;
  long error_ = 0;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_IMPORTS_IMAGE_WRITER_H_
