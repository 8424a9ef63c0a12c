// SPDX-License-Identifier: Apache-2.0
// The hooks of runtime/abi/probes.h. The general ones adapt the calling convention for
// runtime/core/step.h. The timed ones repeat the common case of its Enter and Exit, store for
// store, because saving registers for C++ costs more than the step itself.
#include <cet.h>

#include "runtime/frontends/pass_layout.h"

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

GENERAL enter, rcx, rdx, rsi, rdi, r8, r9
GENERAL line, rcx, rdx, rsi, rdi, r8, r9
GENERAL exit, rax
GENERAL thrown, rax
GENERAL caught, rax
GENERAL resume, rax

// rsi: the thread's variables, from %fs. rcx: the parent. rdi: the child.
.macro TIMED_ENTER mode, timeline
BEGIN callspan_hook_enter_\mode
  mov %rsi, -8(%rsp)
  mov %rcx, -16(%rsp)
  mov %rdi, -24(%rsp)
  mov callspan_local@gottpoff(%rip), %rsi
  mov %fs:LOCAL_CURSOR(%rsi), %rcx
  mov %r11d, %eax
  and $SLOT_MASK, %eax
  movslq NODE_SLOTS(%rcx,%rax,4), %rax
  lea (%rcx,%rax,8), %rdi
  cmp NODE_FRAME(%rcx), %r10
  jae 3f
  cmp NODE_GATE(%rdi), %r11d
  jne 1f
  mov %rdx, -32(%rsp)
  rdtsc
  shl $32, %rdx
  or %rax, %rdx
  sub %fs:LOCAL_LAST(%rsi), %rdx
  cmp callspan_live+LIVE_GAP(%rip), %rdx
  jae 2f
.if \timeline
  mov %r8, -40(%rsp)
  mov %r9, -48(%rsp)
  mov %rbx, -56(%rsp)
  .cfi_offset %rbx, -64
  mov %fs:LOCAL_EVENTS_SIZE(%rsi), %r8d
  cmp callspan_live+LIVE_LIMIT(%rip), %r8d
  jae 4f
  movzwl NODE_CODE(%rdi), %eax
  shl $16, %eax
  lea 1(%rax,%rdx), %r9d
  mov %fs:LOCAL_EVENTS(%rsi), %rbx
  xor %eax, %eax
  cmpxchg %r9d, (%rbx,%r8)
  jne 4f
  add $4, %r8d
  mov %r8d, %fs:LOCAL_EVENTS_SIZE(%rsi)
  mov -56(%rsp), %rbx
  .cfi_restore %rbx
  mov -40(%rsp), %r8
  mov -48(%rsp), %r9
.endif
  add %rdx, %fs:LOCAL_LAST(%rsi)
  add %rdx, NODE_SELF(%rcx)
  incq NODE_CALLS(%rdi)
  mov %rdi, %fs:LOCAL_CURSOR(%rsi)
  mov %r10, NODE_FRAME(%rdi)
  lea TAG_TIMED(%rdi), %r11
  mov -8(%rsp), %rsi
  mov -16(%rsp), %rcx
  mov -24(%rsp), %rdi
  mov -32(%rsp), %rdx
  ret

  // Outside sessions, and under hidden calls, nothing is recorded.
1:
  testw $CLOSED_FLAGS, NODE_FLAGS(%rcx)
  jz 3f
  test $UNUSUAL_GATES, %r11d
  jnz 3f
  xor %r11d, %r11d
  mov -8(%rsp), %rsi
  mov -16(%rsp), %rcx
  mov -24(%rsp), %rdi
  ret
.if \timeline
4:
  mov -56(%rsp), %rbx
  mov -40(%rsp), %r8
  mov -48(%rsp), %r9
.endif
2:
  mov -32(%rsp), %rdx
3:
  mov -8(%rsp), %rsi
  mov -16(%rsp), %rcx
  mov -24(%rsp), %rdi
  jmp callspan_hook_enter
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
