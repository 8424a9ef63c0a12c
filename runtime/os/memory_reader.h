// SPDX-License-Identifier: Apache-2.0
// Reads this process's memory without ever faulting: a stack may hold anything, and a library may
// be unloaded at any time.
#ifndef CALLSPAN_RUNTIME_OS_MEMORY_READER_H_
#define CALLSPAN_RUNTIME_OS_MEMORY_READER_H_

#include <stddef.h>
#include <stdint.h>

namespace callspan::runtime {

struct AddressRange {
  bool Contains(uintptr_t address) const { return address - start < size; }

  uintptr_t start;
  size_t size;
};

class MemoryReader {
 public:
  static constexpr size_t kPageSize = 4096;
  static constexpr size_t kPages = 16;

  // By default each page is read in place, once the kernel has read it. That suits a thread that
  // walks its own stack. Another thread's stack may vanish at any moment, so it is copied from
  // /proc/self/mem into `copies`, which has room for kPages.
  void CopyFrom(int memory_file, uint8_t* copies) {
    memory_file_ = memory_file;
    copies_ = copies;
  }

  // For memory that is sure to stay mapped, whose pages then cost no system call each. It replaces
  // the range before.
  void Trust(AddressRange range) { trusted_ = range; }

  // Drops all that is known about pages.
  void Forget();

  bool Read(uintptr_t address, void* out, size_t size);
  // Reads up to a NUL, and returns false if there is none in `capacity` bytes.
  bool ReadText(uintptr_t address, char* out, size_t capacity);

  template <typename T>
  bool Read(uintptr_t address, T* out) {
    const uintptr_t offset = address % kPageSize;
    if (offset + sizeof(T) > kPageSize) return Read(address, out, sizeof(T));
    const uint8_t* page = Page(address - offset);
    if (page != nullptr) __builtin_memcpy(out, page + offset, sizeof(T));
    return page != nullptr;
  }

 private:
  const uint8_t* Page(uintptr_t start) {
    const bool is_known = known_[start / kPageSize % kPages] == start && copies_ == nullptr;
    return is_known ? reinterpret_cast<const uint8_t*>(start) : FetchPage(start);
  }
  const uint8_t* FetchPage(uintptr_t start);

  uintptr_t known_[kPages] = {};
  AddressRange trusted_ = {};
  int memory_file_ = 0;
  uint8_t* copies_ = nullptr;
};

// Reads the encodings of DWARF from a range. After a failure every value is zero.
class ByteStream {
 public:
  ByteStream(MemoryReader& memory, uintptr_t start, uintptr_t end = UINTPTR_MAX)
      : memory_(&memory), position_(start), end_(end) {}

  template <typename T>
  T Take() {
    T value = 0;
    failed_ = failed_ || position_ + sizeof(T) > end_ || !memory_->Read(position_, &value);
    position_ += sizeof(T);
    return value;
  }

  uint64_t TakeUnsigned() { return TakeLeb128(false); }
  int64_t TakeSigned() { return static_cast<int64_t>(TakeLeb128(true)); }
  // A pointer in one of the DW_EH_PE encodings, absolute or relative to its own place.
  uintptr_t TakePointer(uint8_t encoding);

  void Skip(int64_t bytes) { position_ += bytes; }
  void Limit(uint64_t bytes) { end_ = position_ + bytes; }

  uintptr_t position() const { return position_; }
  bool failed() const { return failed_; }
  bool done() const { return failed_ || position_ >= end_; }

 private:
  uint64_t TakeLeb128(bool is_signed);

  MemoryReader* memory_;
  uintptr_t position_;
  uintptr_t end_;
  bool failed_ = false;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OS_MEMORY_READER_H_
