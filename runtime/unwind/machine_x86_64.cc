// SPDX-License-Identifier: Apache-2.0
#include "runtime/unwind/machine.h"

#if defined(__x86_64__)

#include <ucontext.h>

// Unwinders know a signal frame by these two instructions, if no unwind table covers the byte
// before them.
asm(R"(
  .pushsection .text
  nop
  .type __callspan_signal_return, @function
__callspan_signal_return:
  movq $15, %rax
  syscall
  .size __callspan_signal_return, . - __callspan_signal_return
  .popsection
)");
extern "C" [[gnu::visibility("hidden")]] void __callspan_signal_return();

namespace callspan::runtime {

uintptr_t InterruptedPc(const void* context) {
  return static_cast<const ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP];
}

bool LoadContext(MemoryReader& memory, uintptr_t context, Registers* registers) {
  static constexpr uint8_t kSlots[kRegisterCount] = {
      REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP, REG_R8,
      REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
  const uintptr_t saved = context + offsetof(ucontext_t, uc_mcontext.gregs);
  uintptr_t value = 0;
  if (!memory.Read(saved + REG_RIP * sizeof(value), &value)) return false;
  registers->Reset(value);
  for (uint32_t number = 0; number < kRegisterCount; ++number) {
    if (!memory.Read(saved + kSlots[number] * sizeof(value), &value)) return false;
    registers->Set(number, value);
  }
  return true;
}

uintptr_t SignalContext(MemoryReader& memory, const Registers& registers) {
  constexpr uint64_t kCode = 0x0f'0000000f'c0c748;  // movq $15, %rax; the start of syscall
  constexpr uintptr_t kMoveSize = 7;
  uint64_t code = 0;
  const bool found = (memory.Read(registers.pc(), &code) && code == kCode) ||
                     (memory.Read(registers.pc() - kMoveSize, &code) && code == kCode);
  return found ? registers.sp() : 0;
}

uintptr_t PlainAddress(uintptr_t return_address) { return return_address; }

bool FollowsCall(MemoryReader& memory, uintptr_t address) {
  uint8_t code[7];
  if (!memory.Read(address - sizeof(code), &code)) return false;
  const uint8_t* end = code + sizeof(code);
  if (end[-5] == 0xe8) return true;
  // An indirect call is ff /2, and its ModRM byte tells its length.
  for (int length = 2; length <= 7; ++length) {
    const unsigned operand = end[1 - length];
    if (end[-length] != 0xff || (operand >> 3 & 7) != 2) continue;
    const unsigned mode = operand >> 6;
    const bool indexed = mode != 3 && (operand & 7) == 4;
    const unsigned base = indexed && length > 2 ? end[2 - length] & 7 : operand & 7;
    const int displacement = mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0;
    if (length == 2 + (indexed ? 1 : 0) + displacement) return true;
  }
  return false;
}

uint64_t ReservedStackBytes(MemoryReader& memory, uintptr_t function, uintptr_t address) {
  constexpr uintptr_t kPrologueBytes = 40;
  constexpr uint32_t kSubtractByte = 0xec8348;  // subq $imm8, %rsp
  constexpr uint32_t kSubtractWord = 0xec8148;  // subq $imm32, %rsp
  uint64_t code = 0;
  for (uintptr_t at = function;
       at < Min(function + kPrologueBytes, address) && memory.Read(at, &code); ++at) {
    if ((code & 0xffffff) == kSubtractByte) return code >> 24 & 0x7f;
    if ((code & 0xffffff) == kSubtractWord) return code >> 24 & 0x7fffffff;
  }
  return 0;
}

SignalReturn* SignalReturnCode() { return __callspan_signal_return; }

}  // namespace callspan::runtime

#endif  // defined(__x86_64__)
