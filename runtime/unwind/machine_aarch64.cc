// SPDX-License-Identifier: Apache-2.0
#include "runtime/unwind/machine.h"

#if defined(__aarch64__)

#include <signal.h>
#include <ucontext.h>

namespace callspan::runtime {

uintptr_t InterruptedPc(const void* context) {
  return static_cast<const ucontext_t*>(context)->uc_mcontext.pc;
}

bool LoadContext(MemoryReader& memory, uintptr_t context, Registers* registers) {
  // x0 to x30, sp and pc lie in the order of their DWARF numbers.
  const uintptr_t saved = context + offsetof(ucontext_t, uc_mcontext.regs);
  uintptr_t value = 0;
  if (!memory.Read(saved + kRegisterCount * sizeof(value), &value)) return false;
  registers->Reset(value);
  for (uint32_t number = 0; number < kRegisterCount; ++number) {
    if (!memory.Read(saved + number * sizeof(value), &value)) return false;
    registers->Set(number, value);
  }
  return true;
}

uintptr_t SignalContext(MemoryReader& memory, const Registers& registers) {
  constexpr uint64_t kCode = 0xd4000001'd2801168;  // mov x8, #139; svc #0
  uint64_t code = 0;
  const bool found = (memory.Read(registers.pc(), &code) && code == kCode) ||
                     (memory.Read(registers.pc() - 4, &code) && code == kCode);
  return found ? registers.sp() + sizeof(siginfo_t) : 0;
}

uintptr_t PlainAddress(uintptr_t return_address) {
  register uintptr_t x30 asm("x30") = return_address;
  asm("hint #7" : "+r"(x30));  // xpaclri, which older processors ignore
  return x30;
}

bool FollowsCall(MemoryReader& memory, uintptr_t address) {
  uint32_t code = 0;
  if (address % 4 != 0 || !memory.Read(address - 4, &code)) return false;
  return (code & 0xfc000000) == 0x94000000 || (code & 0xfefff000) == 0xd63f0000;  // bl, blr
}

uint64_t ReservedStackBytes(MemoryReader& memory, uintptr_t function, uintptr_t address) {
  constexpr uintptr_t kPrologueBytes = 64;
  uint64_t reserved = 0;
  uint32_t code = 0;
  for (uintptr_t at = function;
       at < Min(function + kPrologueBytes, address) && memory.Read(at, &code); at += 4) {
    const uint64_t immediate = (code >> 10 & 0xfff) << (code >> 22 & 1) * 12;
    if ((code & 0xff8003ff) == 0xd10003ff) reserved += immediate;  // sub sp, sp, #immediate
    if ((code & 0xff8003ff) == 0x910003fd) reserved = immediate;   // add x29, sp, #immediate
  }
  return reserved;
}

SignalReturn* SignalReturnCode() { return nullptr; }

}  // namespace callspan::runtime

#endif  // defined(__aarch64__)
