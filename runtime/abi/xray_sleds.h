// SPDX-License-Identifier: Apache-2.0
// What Clang's -fxray-instrument emits: room for a call at each entry and exit, and a table of
// them.
#ifndef CALLSPAN_RUNTIME_ABI_XRAY_SLEDS_H_
#define CALLSPAN_RUNTIME_ABI_XRAY_SLEDS_H_

#include <stdint.h>

namespace callspan::abi {

inline constexpr char kSledSection[] = "xray_instr_map";
inline constexpr uint8_t kSledVersion = 2;

enum class SledKind : uint8_t { kEntry = 0, kExit = 1, kTailCall = 2, kEntryWithArguments = 3 };

// Each offset counts bytes from its own field. The table is not aligned.
struct [[gnu::packed]] Sled {
  int64_t code_offset;
  int64_t function_offset;
  SledKind kind;
  uint8_t always_instrument;
  uint8_t version;
  uint8_t padding[13];

  bool is_usable() const {
    return version == kSledVersion && kind <= SledKind::kEntryWithArguments;
  }
  bool is_entry() const {
    return kind == SledKind::kEntry || kind == SledKind::kEntryWithArguments;
  }
  // `address` is where this entry of the table is.
  uint64_t Code(uint64_t address) const { return address + code_offset; }
  uint64_t Function(uint64_t address) const {
    return address + sizeof(code_offset) + function_offset;
  }
};
static_assert(sizeof(Sled) == 32);

}  // namespace callspan::abi

#endif  // CALLSPAN_RUNTIME_ABI_XRAY_SLEDS_H_
