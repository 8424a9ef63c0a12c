// SPDX-License-Identifier: Apache-2.0
// Patched XRay sleds call these, since a call reaches only 2 GiB. See runtime/frontends/xray/xray.cc.
#include <cet.h>

// Of abi::ModuleState::sled_hooks.
#define SLED_ENTRY 72
#define SLED_EXIT 80
#define SLED_CONTEXT 88

.macro STUB name, hook
  .globl \name
  .hidden \name
  .type \name, @function
  .p2align 4
\name:
  .cfi_startproc
  push __callspan_module + SLED_CONTEXT(%rip)
  .cfi_adjust_cfa_offset 8
  jmp *__callspan_module + \hook(%rip)
  .cfi_endproc
  .size \name, . - \name
.endm

  .text
  STUB __callspan_sled_entry, SLED_ENTRY
  STUB __callspan_sled_exit, SLED_EXIT

  .section .note.GNU-stack, "", @progbits
