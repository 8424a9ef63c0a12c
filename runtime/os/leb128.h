// SPDX-License-Identifier: Apache-2.0
// DWARF's integers of varying length.
#ifndef CALLSPAN_RUNTIME_OS_LEB128_H_
#define CALLSPAN_RUNTIME_OS_LEB128_H_

#include <stdint.h>

namespace callspan::runtime {

// `take_byte` gives the next byte, and zero once there is none. Bits past the 64th are dropped.
template <typename TakeByte>
uint64_t DecodeLeb128(bool is_signed, TakeByte take_byte) {
  uint64_t value = 0;
  for (unsigned shift = 0;;) {
    const uint8_t byte = take_byte();
    if (shift < 64) value |= uint64_t{byte & 0x7fU} << shift;
    shift += 7;
    if ((byte & 0x80) != 0) continue;
    return is_signed && (byte & 0x40) != 0 && shift < 64 ? value | ~uint64_t{0} << shift : value;
  }
}

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OS_LEB128_H_
