// SPDX-License-Identifier: Apache-2.0
// The hooks of runtime/abi/probes.h: they adapt the calling convention for runtime/core/step.h.

  .text

.macro GENERAL name
  .globl callspan_hook_\name
  .hidden callspan_hook_\name
  .type callspan_hook_\name, %function
  .p2align 4
callspan_hook_\name:
  .cfi_startproc
  hint 34  // bti c
  stp x29, x30, [sp, -96]!
  .cfi_def_cfa_offset 96
  .cfi_offset x29, -96
  .cfi_offset x30, -88
  mov x29, sp
  stp x0, x1, [sp, 16]
  stp x2, x3, [sp, 32]
  stp x4, x5, [sp, 48]
  stp x6, x7, [sp, 64]
  stp x8, x18, [sp, 80]
  mov x0, x9
  mov x1, x10
  bl callspan_step_\name
  mov x9, x0
  mov x10, x1
  ldp x0, x1, [sp, 16]
  ldp x2, x3, [sp, 32]
  ldp x4, x5, [sp, 48]
  ldp x6, x7, [sp, 64]
  ldp x8, x18, [sp, 80]
  ldp x29, x30, [sp], 96
  .cfi_def_cfa_offset 0
  .cfi_restore x29
  .cfi_restore x30
  ret
  .cfi_endproc
  .size callspan_hook_\name, . - callspan_hook_\name
.endm

GENERAL enter
GENERAL line
GENERAL exit
GENERAL thrown
GENERAL caught
GENERAL resume

  .section .note.GNU-stack, "", %progbits
