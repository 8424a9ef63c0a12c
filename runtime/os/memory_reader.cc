// SPDX-License-Identifier: Apache-2.0
#include "runtime/os/memory_reader.h"

#include <errno.h>

#include "runtime/os/leb128.h"
#include "runtime/os/syscalls.h"

namespace callspan::runtime {
namespace {

// The kernel reads the set of signals before it refuses the operation.
bool IsReadable(uintptr_t address) {
  constexpr int kNoOperation = -1;
  return Syscall(SYS_rt_sigprocmask, kNoOperation, address, nullptr, 8) == -EINVAL;
}

}  // namespace

void MemoryReader::Forget() {
  for (uintptr_t& page : known_) page = 0;
  trusted_ = {};
}

const uint8_t* MemoryReader::FetchPage(uintptr_t start) {
  if (start == 0) return nullptr;
  const size_t slot = start / kPageSize % kPages;
  uint8_t* copy = copies_ != nullptr ? copies_ + slot * kPageSize : nullptr;
  if (known_[slot] != start) {
    const bool readable =
        copy != nullptr ? Syscall(SYS_pread64, memory_file_, copy, kPageSize, start) == kPageSize
                        : trusted_.Contains(start) || IsReadable(start);
    known_[slot] = readable ? start : 0;
    if (!readable) return nullptr;
  }
  return copy != nullptr ? copy : reinterpret_cast<const uint8_t*>(start);
}

bool MemoryReader::Read(uintptr_t address, void* out, size_t size) {
  const uint8_t* page = nullptr;
  for (size_t i = 0; i < size; ++i) {
    const uintptr_t offset = (address + i) % kPageSize;
    if (i == 0 || offset == 0) page = Page(address + i - offset);
    if (page == nullptr) return false;
    static_cast<uint8_t*>(out)[i] = page[offset];
  }
  return true;
}

bool MemoryReader::ReadText(uintptr_t address, char* out, size_t capacity) {
  for (size_t i = 0; i < capacity && Read(address + i, &out[i]); ++i) {
    if (out[i] == '\0') return true;
  }
  return false;
}

uint64_t ByteStream::TakeLeb128(bool is_signed) {
  return DecodeLeb128(is_signed, [this] { return Take<uint8_t>(); });
}

uintptr_t ByteStream::TakePointer(uint8_t encoding) {
  enum : uint8_t {
    kNative = 0,
    kUnsignedLeb = 1,
    kUnsigned16 = 2,
    kUnsigned32 = 3,
    kUnsigned64 = 4,
    kSignedLeb = 9,
    kSigned16 = 10,
    kSigned32 = 11,
    kSigned64 = 12,
    kRelative = 0x10,
  };
  const uintptr_t base = (encoding & 0x70) == kRelative ? position_ : 0;
  switch (encoding & 0xf) {
    case kNative:
    case kUnsigned64:
    case kSigned64:
      return base + Take<uint64_t>();
    case kUnsignedLeb:
      return base + TakeUnsigned();
    case kUnsigned16:
      return base + Take<uint16_t>();
    case kUnsigned32:
      return base + Take<uint32_t>();
    case kSignedLeb:
      return base + TakeSigned();
    case kSigned16:
      return base + Take<int16_t>();
    case kSigned32:
      return base + Take<int32_t>();
    default:
      failed_ = true;
      return 0;
  }
}

}  // namespace callspan::runtime
