// SPDX-License-Identifier: Apache-2.0
// The hooks of runtime/abi/probes.h: they adapt the calling convention for events.h.

#include "runtime/os/branch_protection_aarch64.h"

  .text

.macro GENERAL name
  .globl callspan_hook_\name
  .hidden callspan_hook_\name
  .type callspan_hook_\name, %function
  .p2align 4
callspan_hook_\name:
  .cfi_startproc
  BTI_C
  stp x29, x30, [sp, -144]!
  .cfi_def_cfa_offset 144
  .cfi_offset x29, -144
  .cfi_offset x30, -136
  mov x11, x29
  mov x29, sp
  stp x0, x1, [sp, 16]
  stp x2, x3, [sp, 32]
  stp x4, x5, [sp, 48]
  stp x6, x7, [sp, 64]
  stp x8, x18, [sp, 80]
  // The Site.
  stp x10, x11, [sp, 96]
  add x11, sp, 144
  stp x19, x11, [sp, 112]
  str x30, [sp, 128]
  mov x0, x9
  add x1, sp, 96
  bl callspan_step_\name
  and w9, w0, 0xff
  ldp x0, x1, [sp, 16]
  ldp x2, x3, [sp, 32]
  ldp x4, x5, [sp, 48]
  ldp x6, x7, [sp, 64]
  ldp x8, x18, [sp, 80]
  ldp x29, x30, [sp], 144
  .cfi_def_cfa_offset 0
  .cfi_restore x29
  .cfi_restore x30
  ret
  .cfi_endproc
  .size callspan_hook_\name, . - callspan_hook_\name
.endm

.irp name, enter, exit, tail, rejoined, switched, line, word, arguments, result
GENERAL \name
.endr

  .section .note.GNU-stack, "", %progbits
