// SPDX-License-Identifier: Apache-2.0
// The hooks of runtime/abi/probes.h. They get the gate in r11 and the frame in r10, and keep every
// other register. The general ones adapt that for events.h. The others repeat the common case of
// runtime/core/step.h, store for store, because saving registers for C++ costs more than the step.
#include "runtime/frontends/pass/hook_macros_x86_64.inc"

  .text

.macro GENERAL name
BEGIN callspan_hook_\name
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  .irp register, rax, rcx, rdx, rsi, rdi, r8, r9
  push %\register
  .endr
  // The Site, from its last field.
  push 8(%rbp)
  lea 16(%rbp), %rax
  push %rax
  push %rbx
  push (%rbp)
  push %r10
  mov %r11, %rdi
  mov %rsp, %rsi
  and $-16, %rsp
  call callspan_step_\name
  movzbl %al, %r11d
  .set offset, 0
  .irp register, rax, rcx, rdx, rsi, rdi, r8, r9
  .set offset, offset - 8
  mov offset(%rbp), %\register
  .endr
  leave
  .cfi_def_cfa %rsp, 8
  .cfi_restore %rbp
  ret
END callspan_hook_\name
.endm

.irp name, enter, exit, tail, rejoined, switched, line, arguments, result
GENERAL \name
.endr

// rsi: the thread's variables, from %fs. rcx: the parent. r11: the gate, then the child.
.macro ENTER mode, timeline, budget
BEGIN callspan_hook_enter_\mode
  SAVE
  mov callspan_local@gottpoff(%rip), %rsi
  mov %fs:LOCAL_CURSOR(%rsi), %rcx
.if \budget
  test %r11d, %r11d
  jns .Lgeneral\@
.endif
  mov %r11d, %eax
  and $SLOT_MASK, %eax
  movslq NODE_SLOTS(%rcx,%rax,4), %rax
  cmp NODE_GATE(%rcx,%rax,8), %r11d
  jne .Lmissed\@
  lea (%rcx,%rax,8), %r11
  mov NODE_FRAME(%rcx), %rax
  sub %r10, %rax
  sub NODE_DISTANCE(%r11), %rax
  jnz .Lfar\@
.Lnear\@:
.if \budget
  testl $GATE_TIMED, NODE_GATE(%r11)
  jz .Lcounted\@
  cmpl $0, %fs:LOCAL_CREDIT(%rsi)
  jle .Lundo\@
  decl %fs:LOCAL_CREDIT(%rsi)
.endif
  rdtsc
  shl $32, %rdx
  or %rax, %rdx
  sub %fs:LOCAL_LAST(%rsi), %rdx
  cmp callspan_live+LIVE_GAP(%rip), %rdx
  jae .Lundo\@
.if \timeline
  mov %fs:LOCAL_EVENTS_SIZE(%rsi), %ecx
  cmp callspan_live+LIVE_LIMIT(%rip), %ecx
  jae .Lundo\@
  mov %rdi, -40(%rsp)
  add %fs:LOCAL_EVENTS(%rsi), %rcx
  // The event code is the high half of this word.
  mov NODE_FLAGS(%r11), %edi
  lea 1(%rdx), %di
  xor %eax, %eax
  cmpxchg %edi, (%rcx)
  mov -40(%rsp), %rdi
  jne .Lundo\@
  sub %fs:LOCAL_EVENTS(%rsi), %rcx
  add $4, %ecx
  mov %ecx, %fs:LOCAL_EVENTS_SIZE(%rsi)
  mov NODE_PARENT(%r11), %rcx
.endif
  add %rdx, %fs:LOCAL_LAST(%rsi)
  add %rdx, NODE_SELF(%rcx)
  incq NODE_CALLS(%r11)
  mov %r10, NODE_FRAME(%r11)
  mov %r11, %fs:LOCAL_CURSOR(%rsi)
  RESTORE
  ret
.if \budget
.Lcounted\@:
  JUMP_UNLESS_UP_TO_DATE .Lundo\@
  incq NODE_CALLS(%r11)
  mov %r10, NODE_FRAME(%r11)
  mov %r11, %fs:LOCAL_CURSOR(%rsi)
  RESTORE
  ret
.endif
.Lfar\@:
  mov NODE_RANGE(%r11), %edx
  cmp %rdx, %rax
  jbe .Lnear\@
  jmp .Lundo\@
.Lmissed\@:
  test %r11d, %fs:LOCAL_ADMITTED(%rsi)
  jnz .Lgeneral\@
  mov callspan_live+LIVE_SKIPPED(%rip), %rax
  add %rax, %fs:LOCAL_SKIPPED(%rsi)
  RESTORE
  ret
.Lundo\@:
  mov NODE_GATE(%r11), %r11d
.Lgeneral\@:
  RESTORE
  jmp callspan_hook_enter
END callspan_hook_enter_\mode
.endm

// rsi: the thread's variables, from %fs. rcx: the node.
.macro EXIT mode, timeline, budget
BEGIN callspan_hook_exit_\mode
  SAVE
  mov callspan_local@gottpoff(%rip), %rsi
  mov %fs:LOCAL_CURSOR(%rsi), %rcx
  cmp NODE_GATE(%rcx), %r11d
  jne .Lmissed\@
  cmp NODE_FRAME(%rcx), %r10
  jne .Lgeneral\@
  testl $SPECIAL_NODES, NODE_FLAGS(%rcx)
  jnz .Lgeneral\@
.if \budget
  test $GATE_TIMED, %r11d
  jz .Lcounted\@
.endif
  rdtsc
  shl $32, %rdx
  or %rax, %rdx
  cmp %fs:LOCAL_POLL(%rsi), %rdx
  jae .Lgeneral\@
  sub %fs:LOCAL_LAST(%rsi), %rdx
  cmp callspan_live+LIVE_GAP(%rip), %rdx
  jae .Lgeneral\@
.if \timeline
  mov %fs:LOCAL_EVENTS_SIZE(%rsi), %r10d
  cmp callspan_live+LIVE_LIMIT(%rip), %r10d
  jae .Lundo\@
  add %fs:LOCAL_EVENTS(%rsi), %r10
  lea EXIT_BIT(%rdx), %r11d
  xor %eax, %eax
  cmpxchg %r11w, (%r10)
  jne .Lundo\@
  sub %fs:LOCAL_EVENTS(%rsi), %r10
  add $2, %r10d
  mov %r10d, %fs:LOCAL_EVENTS_SIZE(%rsi)
.endif
  add %rdx, %fs:LOCAL_LAST(%rsi)
  add %rdx, NODE_SELF(%rcx)
  mov NODE_PARENT(%rcx), %rax
  mov %rax, %fs:LOCAL_CURSOR(%rsi)
  movq $-1, NODE_FRAME(%rcx)
.Lreturn\@:
  RESTORE
  ret
.if \budget
.Lcounted\@:
  JUMP_UNLESS_UP_TO_DATE .Lgeneral\@
  mov NODE_PARENT(%rcx), %rax
  mov %rax, %fs:LOCAL_CURSOR(%rsi)
  movq $-1, NODE_FRAME(%rcx)
  RESTORE
  ret
.endif
.Lmissed\@:
  test %r11d, %fs:LOCAL_ADMITTED(%rsi)
  jz .Lreturn\@
.if \timeline
  jmp .Lgeneral\@
.Lundo\@:
  mov NODE_GATE(%rcx), %r11d
  mov NODE_FRAME(%rcx), %r10
.endif
.Lgeneral\@:
  RESTORE
  jmp callspan_hook_exit
END callspan_hook_exit_\mode
.endm

.macro HOOKS mode, timeline, budget
ENTER \mode, \timeline, \budget
EXIT \mode, \timeline, \budget
.endm

HOOKS time, 0, 0
HOOKS trace, 1, 0
HOOKS time_budget, 0, 1
HOOKS trace_budget, 1, 1

// The gate is not zero, and so serves as the result.
BEGIN callspan_hook_quick_tail
  mov %rax, -8(%rsp)
  mov callspan_local@gottpoff(%rip), %rax
  mov %fs:LOCAL_CURSOR(%rax), %rax
  cmp NODE_FRAME(%rax), %r10
  jne 1f
  cmpl $TAIL_CALL_DEPTH, NODE_DEPTH(%rax)
  jae 1f
  mov -8(%rsp), %rax
  ret
1:
  mov -8(%rsp), %rax
  jmp callspan_hook_tail
END callspan_hook_quick_tail

  .section .note.GNU-stack, "", @progbits
