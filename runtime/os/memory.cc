// SPDX-License-Identifier: Apache-2.0
#include "runtime/os/memory.h"

#include <string.h>
#include <sys/mman.h>

#include "runtime/os/syscalls.h"

namespace callspan::runtime {
namespace {

constexpr size_t kBlockSize = size_t{256} << 10;
constexpr size_t kLargestShared = kBlockSize / 4;  // Anything larger gets pages of its own.

}  // namespace

void* MapPages(size_t size) {
  const long result = Syscall(SYS_mmap, nullptr, size, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return Failed(result) ? nullptr : reinterpret_cast<void*>(result);
}

void UnmapPages(void* pages, size_t size) { Syscall(SYS_munmap, pages, size); }

void* Arena::Allocate(size_t size) {
  constexpr size_t kCacheLine = 64;
  const size_t alignment = size >= kCacheLine ? kCacheLine : 16;
  size = RoundUp(Max<size_t>(size, 1), alignment);
  if (size > kLargestShared) return MapPages(size);
  size_t skipped = left_ % alignment;
  if (left_ < skipped + size) {
    void* block = MapPages(kBlockSize);
    if (block == nullptr) return nullptr;
    next_ = static_cast<char*>(block);
    left_ = kBlockSize;
    skipped = 0;
  }
  char* result = next_ + skipped;
  next_ = result + size;
  left_ -= skipped + size;
  return result;
}

void* Arena::AllocateTable(size_t size) {
  constexpr int kPopulateWrite = 23;  // MADV_POPULATE_WRITE, of Linux 5.14.
  void* table = Allocate(size);
  if (table != nullptr && size > kLargestShared) Syscall(SYS_madvise, table, size, kPopulateWrite);
  return table;
}

const char* Arena::Copy(const char* text) {
  const size_t size = strlen(text) + 1;
  void* copy = Allocate(size);
  return copy == nullptr ? "" : static_cast<const char*>(memcpy(copy, text, size));
}

}  // namespace callspan::runtime
