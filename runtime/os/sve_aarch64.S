// SPDX-License-Identifier: Apache-2.0
// See sve_aarch64.h. A buffer has the 32 vectors, then the 16 predicates and the first-fault register.
#include "runtime/os/branch_protection_aarch64.h"

  .arch_extension sve
  .text

.macro BEGIN name
  .globl \name
  .hidden \name
  .type \name, %function
\name:
  .cfi_startproc
  BTI_C
.endm

.macro END name
  ret
  .cfi_endproc
  .size \name, . - \name
.endm

// x10 is the buffer, and x11 its predicates.
.macro EACH_REGISTER instruction
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
  \instruction z\n, [x10, \n, mul vl]
  .endr
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
  \instruction p\n, [x11, \n, mul vl]
  .endr
.endm

.macro FIND_PREDICATES
  addvl x11, x10, 16
  addvl x11, x11, 16
.endm

.macro SAVE
  FIND_PREDICATES
  EACH_REGISTER str
  rdffr p0.b
  str p0, [x11, 16, mul vl]
  ldr p0, [x11]
.endm

.macro RESTORE
  FIND_PREDICATES
  ldr p0, [x11, 16, mul vl]
  wrffr p0.b
  EACH_REGISTER ldr
.endm

BEGIN callspan_save_sve
  mov x10, x0
  SAVE
END callspan_save_sve

BEGIN callspan_restore_sve
  mov x10, x0
  RESTORE
END callspan_restore_sve

BEGIN callspan_syscall_keeping_sve
  stp x29, x30, [sp, -16]!
  mov x29, sp
  .cfi_def_cfa x29, 16
  .cfi_offset x29, -16
  .cfi_offset x30, -8
  addvl sp, sp, -32
  addvl sp, sp, -3
  mov x10, sp
  SAVE
  mov x8, x6
  svc 0
  RESTORE
  mov sp, x29
  ldp x29, x30, [sp], 16
  .cfi_def_cfa sp, 0
  .cfi_restore x29
  .cfi_restore x30
END callspan_syscall_keeping_sve

  .section .note.GNU-stack, "", %progbits
