// SPDX-License-Identifier: Apache-2.0
// The room for return_thunks.h, and how to unwind from there.
#include "runtime/abi/thunk_code.h"

#define DW_CFA_val_expression 0x16
#define DW_OP_deref 0x06
#define DW_OP_const8u 0x0e
#define DW_OP_and 0x1a
#define DW_OP_minus 0x1c
#define DW_OP_plus_uconst 0x23
#define DW_OP_lit1 0x31
#define DW_OP_breg0 0x70

#ifdef __x86_64__
#include <cet.h>
#define PAGE_BITS 12
#define STACK_REGISTER 7
#define RETURN_REGISTER 16
#define ADDRESS_BITS_48_TO_55 0xff
#else
#include "runtime/os/branch_protection_aarch64.h"
#define PAGE_BITS 16
#define STACK_REGISTER 31
#define RETURN_REGISTER 30
// Pointer authentication signs a return address there.
#define ADDRESS_BITS_48_TO_55 0
#endif

  .section .bss.callspan_thunks, "aw", %nobits
  .globl callspan_thunks
  .hidden callspan_thunks
  .p2align PAGE_BITS
callspan_thunks:
  .cfi_startproc simple
  // A thunk has no frame, and libgcc tells frames apart by their addresses, and by whether a signal
  // has interrupted them. So the thunk poses as a signal's frame, which has interrupted the last
  // byte of the call.
  .cfi_signal_frame
  .cfi_def_cfa STACK_REGISTER, 0
  // The caller is at ReturnSite::caller_address, less one. The register holds an address in the
  // thunk.
  .cfi_escape DW_CFA_val_expression, RETURN_REGISTER, 19
  .cfi_escape DW_OP_breg0 + RETURN_REGISTER, 0
  .cfi_escape DW_OP_const8u, 256 - THUNK_SIZE, 0xff, 0xff, 0xff, 0xff, 0xff, ADDRESS_BITS_48_TO_55, 0
  .cfi_escape DW_OP_and
  .cfi_escape DW_OP_plus_uconst, 0x80 + SITE_CALLER_ADDRESS, 0x80, THUNK_AREA_SIZE >> 14
  .cfi_escape DW_OP_deref, DW_OP_lit1, DW_OP_minus
  .skip THUNK_AREA_SIZE
  .cfi_endproc
  .skip THUNK_AREA_SIZE

  .section .note.GNU-stack, "", %progbits
