// SPDX-License-Identifier: Apache-2.0
#include "runtime/os/side_stack.h"

#include "runtime/os/memory.h"

extern "C" void CallspanSwitchStack(void* argument, void (*function)(void*), void* top);

asm(R"(
  .text
  .type CallspanSwitchStack, %function
CallspanSwitchStack:
  .cfi_startproc
)"
#ifdef __x86_64__
    R"(
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  mov %rdx, %rsp
  call *%rsi
  leave
  .cfi_def_cfa %rsp, 8
)"
#else
    R"(
  stp x29, x30, [sp, -16]!
  mov x29, sp
  .cfi_def_cfa x29, 16
  .cfi_offset x29, -16
  .cfi_offset x30, -8
  mov sp, x2
  blr x1
  mov sp, x29
  ldp x29, x30, [sp], 16
  .cfi_def_cfa sp, 0
)"
#endif
    R"(
  ret
  .cfi_endproc
  .size CallspanSwitchStack, . - CallspanSwitchStack
)");

namespace callspan::runtime {

bool CallOnSideStack(size_t size, void (*function)(void*), void* argument) {
  auto* stack = static_cast<char*>(MapPages(size));
  if (stack == nullptr) return false;
  CallspanSwitchStack(argument, function, stack + size);
  UnmapPages(stack, size);
  return true;
}

}  // namespace callspan::runtime
