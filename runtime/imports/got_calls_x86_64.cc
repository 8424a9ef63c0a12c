// SPDX-License-Identifier: Apache-2.0
#include <errno.h>

#include "runtime/imports/got_calls.h"
#include "runtime/imports/hoisted_calls.h"
#include "runtime/os/own_code.h"

namespace callspan::runtime {
namespace {

// `call *DISTANCE(%rip)`, `jmp *DISTANCE(%rip)` and `mov DISTANCE(%rip), REGISTER` have an opcode,
// an operand byte and the distance. The last has a prefix too.
constexpr uint8_t kIndirectOpcode = 0xff;
constexpr uint8_t kCallOperand = 0x15;
constexpr uint8_t kJumpOperand = 0x25;
constexpr uint8_t kLoadOpcode = 0x8b;
constexpr uint8_t kOperandMask = 0xc7;
constexpr uint8_t kRelativeOperand = 0x05;
constexpr size_t kInstructionSize = 6;

template <typename T>
T Load(const uint8_t* place) {
  T value;
  __builtin_memcpy(&value, place, sizeof(value));
  return value;
}

// True if one of those opcodes may be among the eight bytes. Both have all the bits of kLoadOpcode.
bool MayUseSlot(const uint8_t* code) {
  constexpr uint64_t kEach = 0x0101010101010101;
  const uint64_t mismatch =
      (~Load<uint64_t>(code) & kLoadOpcode * kEach) |
      ((Load<uint64_t>(code + 1) & kOperandMask * kEach) ^ kRelativeOperand * kEach);
  return ((mismatch - kEach) & ~mismatch & 0x80 * kEach) != 0;
}

bool IsCall(const uint8_t* code, const uint8_t* end) {
  if (code[0] == kIndirectOpcode) return code[1] == kCallOperand || code[1] == kJumpOperand;
  constexpr uint8_t kHighRegister = 4;
  const uint8_t* next = code + kInstructionSize;
  return code[0] == kLoadOpcode && (code[-1] & ~kHighRegister) == 0x48 &&
         IsOnlyCalled((code[-1] & kHighRegister) << 1 | code[1] >> 3, next, end - next);
}

}  // namespace

// No disassembler is needed: other bytes pass for such an instruction only if all six match.
long DivertGotCalls(const LinkedModule& module, const Elf64_Phdr& segment,
                    const GotBindings& bindings, ImageWriter& writer) {
  constexpr ptrdiff_t kStride = sizeof(uint64_t);
  const auto* start = reinterpret_cast<const uint8_t*>(module.image.bias + segment.p_vaddr);
  const uint8_t* end = start + segment.p_filesz;
  for (const uint8_t* word = start; word < end; word += kStride) {
    if (end - word > kStride && !MayUseSlot(word)) continue;
    for (const uint8_t* code = word; code < word + kStride && code + kInstructionSize <= end;
         ++code) {
      if ((code[1] & kOperandMask) != kRelativeOperand) continue;
      const auto next = reinterpret_cast<uintptr_t>(code + kInstructionSize);
      const Binding* binding = bindings.Find(next + Load<int32_t>(code + 2));
      if (binding == nullptr || IsRuntimeCode(next - 1) ||
          (code == start && code[0] != kIndirectOpcode) || !IsCall(code, end)) {
        continue;
      }
      const auto distance =
          static_cast<intptr_t>(reinterpret_cast<uintptr_t>(&binding->route) - next);
      if (distance != static_cast<int32_t>(distance)) return -ENOMEM;
      writer.Write(code + 2, static_cast<int32_t>(distance));
    }
  }
  return 0;
}

}  // namespace callspan::runtime
