// SPDX-License-Identifier: Apache-2.0
// The hooks of runtime/abi/probes.h. The general ones adapt the calling convention for
// runtime/core/step.h. The timed ones repeat the common case of its Enter and Exit, store for
// store, because saving registers for C++ costs more than the step itself.
#include <cet.h>

#include "runtime/frontends/pass/layout.h"

  .text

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

.macro GENERAL name, saved:vararg
BEGIN callspan_hook_\name
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  .irp register, \saved
  push %\register
  .endr
  and $-16, %rsp
  mov %r11, %rdi
  mov %r10, %rsi
  call callspan_step_\name
  mov %rax, %r11
  mov %rdx, %r10
  .set offset, 0
  .irp register, \saved
  .set offset, offset - 8
  mov offset(%rbp), %\register
  .endr
  leave
  .cfi_def_cfa %rsp, 8
  ret
END callspan_hook_\name
.endm

GENERAL enter, rsi, rdi
GENERAL line, rcx, rdx, rsi, rdi, r8, r9
GENERAL exit, rax
GENERAL thrown, rax
GENERAL caught, rax
GENERAL resume, rax

// r8: the thread's variables, from %fs. rcx: the parent. r9: the child.
.macro TIMED_ENTER mode, timeline
BEGIN callspan_hook_enter_\mode
  mov callspan_local@gottpoff(%rip), %r8
  mov %fs:LOCAL_CURSOR(%r8), %rcx
  mov %r11d, %eax
  and $SLOT_MASK, %eax
  movslq NODE_SLOTS(%rcx,%rax,4), %rax
  lea (%rcx,%rax,8), %r9
  cmp NODE_FRAME(%rcx), %r10
  jae callspan_hook_enter
  cmp NODE_GATE(%r9), %r11d
  jne callspan_hook_enter
  rdtsc
  shl $32, %rdx
  or %rax, %rdx
  sub %fs:LOCAL_LAST(%r8), %rdx
  cmp callspan_live+LIVE_GAP(%rip), %rdx
  jae callspan_hook_enter
.if \timeline
  mov %fs:LOCAL_EVENTS_SIZE(%r8), %r11d
  cmp callspan_live+LIVE_LIMIT(%rip), %r11d
  jae 2f
  mov %rsi, -8(%rsp)
  mov %fs:LOCAL_EVENTS(%r8), %rsi
  // The event code is the high half of this word.
  mov NODE_FLAGS(%r9), %ecx
  lea 1(%rdx), %cx
  xor %eax, %eax
  cmpxchg %ecx, (%rsi,%r11)
  mov -8(%rsp), %rsi
  jne 2f
  add $4, %r11d
  mov %r11d, %fs:LOCAL_EVENTS_SIZE(%r8)
  mov NODE_PARENT(%r9), %rcx
.endif
  add %rdx, %fs:LOCAL_LAST(%r8)
  add %rdx, NODE_SELF(%rcx)
  incq NODE_CALLS(%r9)
  mov %r9, %fs:LOCAL_CURSOR(%r8)
  mov %r10, NODE_FRAME(%r9)
  lea TAG_TIMED(%r9), %r11
  ret
.if \timeline
2:
  mov NODE_GATE(%r9), %r11d
  jmp callspan_hook_enter
.endif
END callspan_hook_enter_\mode
.endm

// rsi: the thread's variables, from %fs. rcx: the node. r8: the caller's rax.
.macro TIMED_EXIT mode, timeline
BEGIN callspan_hook_exit_\mode
  mov callspan_local@gottpoff(%rip), %rsi
  lea -TAG_TIMED(%r11), %rcx
  cmp %fs:LOCAL_CURSOR(%rsi), %rcx
  jne callspan_hook_exit
  mov %rax, %r8
  rdtsc
  shl $32, %rdx
  or %rax, %rdx
  cmp %fs:LOCAL_POLL(%rsi), %rdx
  jae 1f
  sub %fs:LOCAL_LAST(%rsi), %rdx
  cmp callspan_live+LIVE_GAP(%rip), %rdx
  jae 1f
.if \timeline
  mov %fs:LOCAL_EVENTS_SIZE(%rsi), %edi
  cmp callspan_live+LIVE_LIMIT(%rip), %edi
  jae 1f
  mov %fs:LOCAL_EVENTS(%rsi), %r9
  lea EXIT_BIT(%rdx), %r10d
  xor %eax, %eax
  cmpxchg %r10w, (%r9,%rdi)
  jne 1f
  add $2, %edi
  mov %edi, %fs:LOCAL_EVENTS_SIZE(%rsi)
.endif
  add %rdx, %fs:LOCAL_LAST(%rsi)
  add %rdx, NODE_SELF(%rcx)
  movq $-1, NODE_FRAME(%rcx)
  mov NODE_PARENT(%rcx), %rcx
  mov %rcx, %fs:LOCAL_CURSOR(%rsi)
  mov %r8, %rax
  ret
1:
  mov %r8, %rax
  jmp callspan_hook_exit
END callspan_hook_exit_\mode
.endm

TIMED_ENTER time, 0
TIMED_EXIT time, 0
TIMED_ENTER trace, 1
TIMED_EXIT trace, 1

  .section .note.GNU-stack, "", @progbits
