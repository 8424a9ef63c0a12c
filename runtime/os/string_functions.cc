// SPDX-License-Identifier: Apache-2.0
// Private stand-ins for libc's string functions, whose vector code would clobber the arguments of
// the function being entered. The build makes these symbols local to the runtime.
#include <stddef.h>
#include <stdint.h>

namespace {
using Word [[gnu::may_alias, gnu::aligned(1)]] = uint64_t;
}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

void* memmove(void* destination, const void* source, size_t size) {
  auto* to = static_cast<char*>(destination);
  const auto* from = static_cast<const char*>(source);
  if (to > from && to < from + size) {
    while (size-- != 0) to[size] = from[size];
    return destination;
  }
  for (; size >= sizeof(Word); size -= sizeof(Word), to += sizeof(Word), from += sizeof(Word)) {
    *reinterpret_cast<Word*>(to) = *reinterpret_cast<const Word*>(from);
  }
  while (size-- != 0) *to++ = *from++;
  return destination;
}

void* memcpy(void* destination, const void* source, size_t size) {
  return memmove(destination, source, size);
}

void* memset(void* destination, int value, size_t size) {
  auto* to = static_cast<char*>(destination);
#ifdef __x86_64__
  asm volatile("rep stosb" : "+D"(to), "+c"(size) : "a"(value) : "memory");
#else
  const uint64_t pattern = static_cast<uint8_t>(value) * (UINT64_MAX / 0xff);
  for (; size >= sizeof(Word); size -= sizeof(Word), to += sizeof(Word)) {
    *reinterpret_cast<Word*>(to) = pattern;
  }
  while (size-- != 0) *to++ = static_cast<char>(value);
#endif
  return destination;
}

int memcmp(const void* left, const void* right, size_t size) {
  const auto* a = static_cast<const unsigned char*>(left);
  const auto* b = static_cast<const unsigned char*>(right);
  for (size_t i = 0; i < size; ++i) {
    if (a[i] != b[i]) return a[i] - b[i];
  }
  return 0;
}

// Clang calls this where only equality matters.
int bcmp(const void* left, const void* right, size_t size) { return memcmp(left, right, size); }

size_t strlen(const char* text) {
  size_t size = 0;
  while (text[size] != '\0') ++size;
  return size;
}

int strncmp(const char* a, const char* b, size_t size) {
  for (size_t i = 0; i < size; ++i) {
    if (a[i] != b[i]) return static_cast<unsigned char>(a[i]) - static_cast<unsigned char>(b[i]);
    if (a[i] == '\0') break;
  }
  return 0;
}

int strcmp(const char* a, const char* b) { return strncmp(a, b, SIZE_MAX); }

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
