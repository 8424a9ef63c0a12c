// SPDX-License-Identifier: Apache-2.0
// The hashes of all the runtime's tables.
#ifndef CALLSPAN_RUNTIME_OS_HASH_H_
#define CALLSPAN_RUNTIME_OS_HASH_H_

#include <stdint.h>

namespace callspan::runtime {

// Fibonacci hashing: every bit of the value reaches the high bits of the result, but not the low.
constexpr uint64_t Scatter(uint64_t value) { return value * 0x9e3779b97f4a7c15; }

// A place in a table of 2^bits entries.
constexpr uint64_t HashToBits(uint64_t value, uint64_t bits) {
  return Scatter(value) >> (64 - bits);
}

// Adds a value to a hash, all of whose bits may be used.
constexpr uint64_t Mix(uint64_t hash, uint64_t value) {
  hash = Scatter(hash ^ value);
  return hash ^ hash >> 29;
}

// Adds the text up to its NUL, or up to `end`.
constexpr uint64_t MixText(uint64_t hash, const char* text, char end = '\0') {
  for (; *text != '\0' && *text != end; ++text) hash = hash * 131 + static_cast<uint8_t>(*text);
  return hash;
}

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OS_HASH_H_
