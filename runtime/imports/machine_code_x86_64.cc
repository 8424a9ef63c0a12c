// SPDX-License-Identifier: Apache-2.0
#include <string.h>

#include "runtime/imports/machine_code.h"
#include "runtime/os/own_code.h"

namespace callspan::runtime {
namespace {

// `call *DISTANCE(%rip)` and `jmp *DISTANCE(%rip)`: an opcode, one of these, and the distance.
constexpr uint8_t kIndirectOpcode = 0xff;
constexpr uint8_t kCallOperand = 0x15;
constexpr uint8_t kJumpOperand = 0x25;
constexpr size_t kCallSize = 6;

template <typename T>
T Load(const uint8_t* place) {
  T value;
  __builtin_memcpy(&value, place, sizeof(value));
  return value;
}

// True if a call may start in the eight bytes. Both operands are 0x05 once bits 4 and 5 are clear.
bool MayHoldCall(const uint8_t* code) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  const uint64_t mismatch =
      ~Load<uint64_t>(code) | ((Load<uint64_t>(code + 1) & 0xcf * kEachByte) ^ 0x05 * kEachByte);
  return ((mismatch - kEachByte) & ~mismatch & 0x80 * kEachByte) != 0;
}

// No disassembler is needed: other bytes pass for this only if all six happen to match.
void DivertIfCall(const uint8_t* code, const GotBindings& bindings, ImageWriter& writer) {
  if (code[0] != kIndirectOpcode || (code[1] != kCallOperand && code[1] != kJumpOperand)) return;
  const auto next = reinterpret_cast<uintptr_t>(code + kCallSize);
  const Binding* binding = bindings.Find(next + Load<int32_t>(code + 2));
  if (binding == nullptr || IsRuntimeCode(next - 1)) return;
  const auto distance = static_cast<intptr_t>(reinterpret_cast<uintptr_t>(&binding->route) - next);
  if (distance == static_cast<int32_t>(distance))
    writer.Write(code + 2, static_cast<int32_t>(distance));
}

}  // namespace

void WriteStub(uint8_t* stub, const Binding& binding) {
  constexpr uint8_t kCode[] = {0xf3, 0x0f, 0x1e, 0xfa,           // endbr64
                               0x4c, 0x8d, 0x1d, 0,    0, 0, 0,  // lea BINDING(%rip), %r11
                               0x41, 0xff, 0x23};                // jmp *(%r11)
  constexpr size_t kAfterDistance = 11;
  const auto distance =
      static_cast<int32_t>(reinterpret_cast<const uint8_t*>(&binding) - (stub + kAfterDistance));
  memcpy(stub, kCode, sizeof(kCode));
  memcpy(stub + kAfterDistance - sizeof(distance), &distance, sizeof(distance));
}

void FlushCode(const void* /*start*/, size_t /*size*/) {}

bool HasUsualConvention(const Elf64_Sym& /*symbol*/) { return true; }

uintptr_t ResolveIfunc(uintptr_t resolver) { return reinterpret_cast<uintptr_t (*)()>(resolver)(); }

void DivertGotCalls(const uint8_t* code, size_t size, const GotBindings& bindings,
                    ImageWriter& writer) {
  constexpr size_t kStride = sizeof(uint64_t);
  for (size_t at = 0; at < size; at += kStride) {
    if (at + kStride < size && !MayHoldCall(code + at)) continue;
    for (size_t i = at; i < at + kStride && i + kCallSize <= size; ++i)
      DivertIfCall(code + i, bindings, writer);
  }
}

}  // namespace callspan::runtime
