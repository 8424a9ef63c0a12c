// SPDX-License-Identifier: Apache-2.0
#include "runtime/imports/hoisted_calls.h"
#include "runtime/os/arch.h"

namespace callspan::runtime {
namespace {

constexpr size_t kMostBytes = 8192;
constexpr size_t kLongestPattern = 5;

// The bytes at one place, read as an optional REX prefix, an opcode and a ModRM byte.
struct Instruction {
  explicit Instruction(const uint8_t* code) {
    const unsigned prefix = (*code & 0xf0) == 0x40 ? *code++ : 0;
    is_wide = (prefix & 8) != 0;
    opcode = *code++;
    if (opcode == 0x0f) opcode = 0x100 | *code++;
    has_prefix = prefix != 0;
    in_opcode = (opcode & 7) | (prefix & 1) << 3;
    extension = *code >> 3 & 7;
    first = extension | (prefix & 4) << 1;
    second = *code >> 6 == 3 ? (*code & 7) | (prefix & 1) << 3 : kMemory;
  }

  bool Calls(unsigned number) const { return opcode == 0xff && extension == 2 && second == number; }

  // mov, lea, movslq, xor with itself, and pop.
  bool Overwrites(unsigned number) const {
    if (opcode == 0x8b || opcode == 0x8d || opcode == 0x63)
      return first == number && second != number;
    if (opcode == 0x89) return second == number && first != number;
    if (opcode == 0x31) return first == number && second == number;
    return ((opcode & ~7U) == 0xb8 || (opcode & ~7U) == 0x58) && in_opcode == number;
  }

  // An address is used whole, or pushed as an argument.
  bool Reads(unsigned number) const {
    if (!is_wide) return has_prefix && (opcode & ~7U) == 0x50 && in_opcode == number;
    const bool has_extension = opcode == 0x81 || opcode == 0x83 || opcode == 0xc1 ||
                               opcode == 0xc7 || opcode == 0xd1 || opcode == 0xd3 ||
                               opcode == 0xf7 || opcode == 0xff;
    return second == number || (first == number && !has_extension);
  }

  static constexpr unsigned kMemory = 16;

  bool has_prefix;
  bool is_wide;
  unsigned opcode;
  unsigned extension;  // Of the opcode, where that has one in place of `first`.
  // Register numbers.
  unsigned in_opcode;
  unsigned first;
  unsigned second;
};

bool IsKeptByCalls(unsigned number) { return number == 3 || number == 5 || number >= 12; }

}  // namespace

bool IsOnlyCalled(unsigned number, const uint8_t* code, size_t size) {
  if (!IsKeptByCalls(number)) return false;
  bool is_called = false;
  for (size_t at = 0; at + kLongestPattern <= Min(size, kMostBytes); ++at) {
    const Instruction instruction(code + at);
    if (instruction.Calls(number)) {
      is_called = true;
    } else if (instruction.Overwrites(number) && (is_called || instruction.is_wide)) {
      break;
    } else if (instruction.Reads(number)) {
      return false;
    }
    // Without its prefix, the same instruction would name other registers.
    if (instruction.has_prefix && (code[at + 1] & 0xf0) != 0x40) ++at;
  }
  return is_called;
}

}  // namespace callspan::runtime
