// SPDX-License-Identifier: Apache-2.0
// From the words that a function hands over to the units of runtime/format/values.h.
#ifndef CALLSPAN_RUNTIME_VALUES_VALUE_ENCODING_H_
#define CALLSPAN_RUNTIME_VALUES_VALUE_ENCODING_H_

#include <stdint.h>

#include "runtime/abi/values.h"
#include "runtime/format/values.h"

namespace callspan::runtime {

// A tag, a size, and a string whose bytes all need an escape.
inline constexpr uint32_t kMaxValueUnits = 2 + format::kMaxStringBytes;

constexpr uint32_t SpareBits(format::ValueShape shape) { return (64 - 8 * shape.bytes()) % 64; }

// For a number or a pointer that is in the word itself, whose bits beyond its size may be anything.
inline uint64_t NumberInWord(format::ValueShape shape, uint64_t word) {
  const uint32_t spare_bits = SpareBits(shape);
  word <<= spare_bits;
  return shape.type == format::ValueType::kSigned
             ? format::FoldSign(static_cast<int64_t>(word) >> spare_bits)
             : word >> spare_bits;
}

// For any value; `second` is for one of two words. Needs signals blocked.
format::Unit* PutValue(format::Unit* out, int tid, format::ValueShape shape, uint64_t first,
                       uint64_t second);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_VALUES_VALUE_ENCODING_H_
