// SPDX-License-Identifier: Apache-2.0
// Between a patched sled and the runtime; see xray.cc. The runtime touches no vector register, so
// only the general ones are saved: all that C may change, for functions that preserve them.
#include <cet.h>

.macro SAVE registers:vararg
  .irp register, \registers
    push %\register
    .cfi_adjust_cfa_offset 8
  .endr
.endm

.macro RESTORE registers:vararg
  .irp register, \registers
    pop %\register
    .cfi_adjust_cfa_offset -8
  .endr
.endm

// Entered with one word pushed over the return address, which leaves the stack aligned for a call.
.macro TRAMPOLINE name, handler
  .globl \name
  .hidden \name
  .type \name, @function
  .p2align 4
\name:
  .cfi_startproc
  .cfi_def_cfa_offset 16
  _CET_ENDBR
  SAVE rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
  lea 72(%rsp), %rdi
  call \handler
  RESTORE r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
  add $8, %rsp
  .cfi_adjust_cfa_offset -8
  ret
  .cfi_endproc
  .size \name, . - \name
.endm

  .text
  TRAMPOLINE callspan_sled_entry, callspan_on_sled_entry
  TRAMPOLINE callspan_sled_exit, callspan_on_sled_exit

  .section .note.GNU-stack, "", @progbits
