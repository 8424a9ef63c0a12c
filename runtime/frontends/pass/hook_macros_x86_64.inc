// SPDX-License-Identifier: Apache-2.0
// What the hooks and the trampolines of library calls share.
#include <cet.h>

#include "runtime/frontends/pass/layout.h"

.macro BEGIN name
  .globl \name
  .hidden \name
  .type \name, @function
  .p2align 6
\name:
  .cfi_startproc
  _CET_ENDBR
.endm

.macro END name
  .cfi_endproc
  .size \name, . - \name
.endm

// For hooks that call nothing, and so keep registers in their own red zone.
.macro SAVE
  mov %rax, -8(%rsp)
  mov %rcx, -16(%rsp)
  mov %rdx, -24(%rsp)
  mov %rsi, -32(%rsp)
.endm

.macro RESTORE
  mov -8(%rsp), %rax
  mov -16(%rsp), %rcx
  mov -24(%rsp), %rdx
  mov -32(%rsp), %rsi
.endm

.macro JUMP_UNLESS_UP_TO_DATE target
  mov %fs:LOCAL_EPOCH(%rsi), %eax
  cmp callspan_live+LIVE_EPOCH(%rip), %eax
  jne \target
.endm
