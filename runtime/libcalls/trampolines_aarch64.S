// SPDX-License-Identifier: Apache-2.0
// The entry and exit of a library call, adapted for library_calls.h. They get the binding or the
// site in x16, and keep every register but x16 and x17, as a PLT does.
#include "runtime/libcalls/layout.h"
#include "runtime/os/branch_protection_aarch64.h"

  .text

// The frame record, the CallRegisters, then x8 to x16 and x18.
#define REGISTERS 16
#define OTHERS (REGISTERS + 144)
#define FRAME_SIZE (OTHERS + 80)

.macro BEGIN name
  .globl \name
  .hidden \name
  .type \name, %function
  .p2align 4
\name:
  .cfi_startproc
.endm

.macro END name
  .cfi_endproc
  .size \name, . - \name
.endm

.macro EACH_INTEGER pair
  \pair x0, x1, [sp, REGISTERS]
  \pair x2, x3, [sp, REGISTERS + 16]
  \pair x4, x5, [sp, REGISTERS + 32]
  \pair x6, x7, [sp, REGISTERS + 48]
  \pair x8, x9, [sp, OTHERS]
  \pair x10, x11, [sp, OTHERS + 16]
  \pair x12, x13, [sp, OTHERS + 32]
  \pair x14, x15, [sp, OTHERS + 48]
  \pair x16, x18, [sp, OTHERS + 64]
.endm

// Sets the first arguments to the CallRegisters and x16.
.macro SAVE_ALL
  stp x29, x30, [sp, -FRAME_SIZE]!
  .cfi_def_cfa_offset FRAME_SIZE
  .cfi_offset x29, -FRAME_SIZE
  .cfi_offset x30, 8 - FRAME_SIZE
  mov x29, sp
  EACH_INTEGER stp
  stp d0, d1, [sp, REGISTERS + 64]
  stp d2, d3, [sp, REGISTERS + 80]
  stp d4, d5, [sp, REGISTERS + 96]
  stp d6, d7, [sp, REGISTERS + 112]
  add x0, sp, FRAME_SIZE
  stp x0, x19, [sp, REGISTERS + 128]
  add x0, sp, REGISTERS
  mov x1, x16
.endm

.macro RESTORE_ALL
  EACH_INTEGER ldp
  ldp x29, x30, [sp], FRAME_SIZE
  .cfi_def_cfa_offset 0
  .cfi_restore x29
  .cfi_restore x30
.endm

  .arch_extension fp

BEGIN callspan_trampoline_enter
  BTI_C
  SAVE_ALL
  mov x2, x30
  bl callspan_library_enter
  mov x17, x0
  RESTORE_ALL
  cbz x17, 1f
  // The unwind tables say that x30 is an address in the thunk, from its first instruction on.
  mov x30, x17
  ldr x17, [x16, BINDING_TARGET]
  ldr x16, [x16, BINDING_SLOT]
  br x30
1:
  ldr x17, [x16, BINDING_TARGET]
  ldr x16, [x16, BINDING_SLOT]
  br x17
END callspan_trampoline_enter

// Until it is loaded, x30 leads to the thunk, and so to the caller.
BEGIN callspan_trampoline_exit
  BTI_C
  ldr x30, [x16, SITE_RETURN]
  SAVE_ALL
  bl callspan_library_exit
  RESTORE_ALL
  ret
END callspan_trampoline_exit

  .section .note.GNU-stack, "", %progbits
