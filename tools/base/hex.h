// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TOOLS_BASE_HEX_H_
#define CALLSPAN_TOOLS_BASE_HEX_H_

#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

namespace callspan {

// Undoes absl::BytesToHexString. Abseil's own inverse has no form that both old releases have and
// new ones do not deprecate.
inline std::string BytesOfHex(std::string_view hex) {
  std::string bytes;
  for (; hex.size() >= 2; hex.remove_prefix(2)) {
    uint8_t byte = 0;
    std::from_chars(hex.data(), hex.data() + 2, byte, 16);
    bytes.push_back(static_cast<char>(byte));
  }
  return bytes;
}

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_BASE_HEX_H_
