// SPDX-License-Identifier: Apache-2.0
// The entry and exit of a library call. They keep every register but r11, as a PLT does. The general
// pair adapts that for library_calls.h. The quick pairs repeat its common case, store for store as
// runtime/core/step.h has it.
#include "runtime/abi/thunk_code.h"
#include "runtime/frontends/pass/hook_macros_x86_64.inc"
#include "runtime/libcalls/layout.h"

  .text

// The return address leaves the stack, and the thunk's call puts its own there. r11: the function.
.macro GO_TO_THUNK place
  add $8, %rsp
  .cfi_adjust_cfa_offset -8
  notrack jmp *\place - 8(%rsp)
  .cfi_adjust_cfa_offset 8
.endm

// A thunk has jumped here, with its site in r11.
.macro BEGIN_EXIT name
  .globl \name
  .hidden \name
  .type \name, @function
  .p2align 6
\name:
  .cfi_startproc
  .cfi_def_cfa_offset 0
  .cfi_escape 0x10, 16, 2, 0x7b, SITE_RETURN  // DW_CFA_expression: rip is at r11 + SITE_RETURN.
  push SITE_RETURN(%r11)
  .cfi_def_cfa_offset 8
  .cfi_offset %rip, -8
.endm

// Leaves r11 at -8(%rbp), the CallRegisters below that, and the first arguments set to both.
#define REGISTERS (-8 - 144)
.macro SAVE_ALL
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  add $REGISTERS, %rsp
  mov %r11, -8(%rbp)
  .set offset, 0
  .irp register, rdi, rsi, rdx, rcx, r8, r9, rax, r10
  mov %\register, offset(%rsp)
  .set offset, offset + 8
  .endr
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
  movq %xmm\number, offset(%rsp)
  .set offset, offset + 8
  .endr
  lea 8(%rbp), %rax
  mov %rax, offset(%rsp)
  mov %rbx, offset + 8(%rsp)
  mov %rsp, %rdi
  mov %r11, %rsi
  and $-16, %rsp
.endm

.macro RESTORE_ALL
  .set offset, REGISTERS
  .irp register, rdi, rsi, rdx, rcx, r8, r9, rax, r10
  mov offset(%rbp), %\register
  .set offset, offset + 8
  .endr
  leave
  .cfi_def_cfa %rsp, 8
  .cfi_restore %rbp
.endm

BEGIN callspan_trampoline_enter
  SAVE_ALL
  mov 8(%rbp), %rdx
  call callspan_library_enter
  mov -8(%rbp), %r11
  mov BINDING_TARGET(%r11), %r11
  mov %rax, -8(%rbp)
  test %rax, %rax
  RESTORE_ALL
  jz 1f
  GO_TO_THUNK -16
1:
  jmp *%r11
END callspan_trampoline_enter

BEGIN_EXIT callspan_trampoline_exit
.Lgeneral_exit:
  SAVE_ALL
  call callspan_library_exit
  RESTORE_ALL
  ret
END callspan_trampoline_exit

.macro CALL_FUNCTION
  RESTORE
  mov -40(%rsp), %rdi
  mov BINDING_TARGET(%r11), %r11
  GO_TO_THUNK -48
.endm

// Claims the end of the timeline for an event. Sets the zero flag if that has worked.
.macro APPEND event, size
  mov %r8, -56(%rsp)
  mov %fs:LOCAL_EVENTS_SIZE(%rsi), %r8d
  cmp callspan_live+LIVE_LIMIT(%rip), %r8d
  sbb %eax, %eax
  inc %eax
  jnz 2f
  add %fs:LOCAL_EVENTS(%rsi), %r8
  cmpxchg \event, (%r8)
  jne 2f
  sub %fs:LOCAL_EVENTS(%rsi), %r8
  add $\size, %r8d
  mov %r8d, %fs:LOCAL_EVENTS_SIZE(%rsi)
  xor %eax, %eax
2:
  mov -56(%rsp), %r8
.endm

// r11: the binding. rsi: the thread's variables, from %fs. rcx: the cursor. rdi: the site, then the
// call's node.
.macro QUICK_ENTER mode, timeline
BEGIN callspan_trampoline_enter_\mode
  SAVE
  mov %rdi, -40(%rsp)
  mov (%rsp), %rcx
  mov %ecx, %eax
  and $RECENT_SITES - 1, %eax
  lea callspan_recent_sites(%rip), %rdi
  mov (%rdi,%rax,8), %rdi
  test %rdi, %rdi
  jz .Lgeneral_entry\@
  cmp SITE_RETURN(%rdi), %rcx
  jne .Lgeneral_entry\@
  mov BINDING_CONTEXT(%r11), %rdx
  mov FUNCTION_ID(%rdx), %eax
  cmp SITE_FUNCTION(%rdi), %eax
  jne .Lgeneral_entry\@
  lea -THUNK_AREA_SIZE(%rdi), %rax
  mov %rax, -48(%rsp)

  mov callspan_local@gottpoff(%rip), %rsi
  mov %fs:LOCAL_CURSOR(%rsi), %rcx
  mov FUNCTION_ENTRY(%rdx), %rdx
  movzbl SITE_SLOT(%rdi), %eax
  movslq NODE_SLOTS(%rcx,%rax,4), %rax
  lea (%rcx,%rax,8), %rax
  mov ENTRY_GATE(%rdx), %edx
  cmp NODE_GATE(%rax), %edx
  jne .Lmissed\@
  // In a program without probes, the caller's node lies between the two.
  mov NODE_PARENT(%rax), %rdx
  cmp %rdx, %rcx
  je .Lunder_cursor\@
  mov NODE_GATE(%rdx), %edx
  cmp SITE_CALLER_GATE(%rdi), %edx
  jne .Lgeneral_entry\@
.Lfound\@:
  mov %rax, %rdi
  mov NODE_FRAME(%rcx), %rax
  sub %rsp, %rax
  sub NODE_DISTANCE(%rdi), %rax
  mov NODE_RANGE(%rdi), %edx
  cmp %rdx, %rax
  ja .Lgeneral_entry\@
  testl $GATE_TIMED, NODE_GATE(%rdi)
  jz .Lcounted_entry\@
  cmpl $0, %fs:LOCAL_CREDIT(%rsi)
  jle .Lgeneral_entry\@
  decl %fs:LOCAL_CREDIT(%rsi)
  rdtsc
  shl $32, %rdx
  or %rax, %rdx
  sub %fs:LOCAL_LAST(%rsi), %rdx
  cmp callspan_live+LIVE_GAP(%rip), %rdx
  jae .Lgeneral_entry\@
.if \timeline
  mov %r9, -64(%rsp)
  // The event code is the high half of this word.
  mov NODE_FLAGS(%rdi), %r9d
  lea 1(%rdx), %r9w
  APPEND %r9d, 4
  mov -64(%rsp), %r9
  jne .Lgeneral_entry\@
.endif
  add %rdx, %fs:LOCAL_LAST(%rsi)
  add %rdx, NODE_SELF(%rcx)
.Lopen\@:
  incq NODE_CALLS(%rdi)
  mov %rsp, NODE_FRAME(%rdi)
  mov %rdi, %fs:LOCAL_CURSOR(%rsi)
  CALL_FUNCTION
.Lunder_cursor\@:
  cmpb $0, SITE_SHOWS_CALLER(%rdi)
  je .Lfound\@
  jmp .Lgeneral_entry\@
.Lcounted_entry\@:
  JUMP_UNLESS_UP_TO_DATE .Lgeneral_entry\@
  jmp .Lopen\@
.Lmissed\@:
  // A tallied call goes through its thunk all the same, for samples to find it.
  not %edx
  test $SLOT_MASK, %dl
  jnz .Lgeneral_entry\@
  JUMP_UNLESS_UP_TO_DATE .Lgeneral_entry\@
  mov callspan_tally_size(%rip), %eax
  mov %fs:LOCAL_TALLIES(%rsi,%rax,8), %rcx
  test %rcx, %rcx
  jz .Lgeneral_entry\@
  mov BINDING_CONTEXT(%r11), %rdx
  mov FUNCTION_ENTRY(%rdx), %rdx
  mov ENTRY_TALLY(%rdx), %edx
  movabs $TALLY_BIAS, %rax
  add %rax, %rcx
  incq (%rcx,%rdx,8)
  CALL_FUNCTION
.Lgeneral_entry\@:
  RESTORE
  mov -40(%rsp), %rdi
  jmp callspan_trampoline_enter
END callspan_trampoline_enter_\mode
.endm

// r11: the site. rsi: the thread's variables, from %fs. rcx: the cursor.
.macro QUICK_EXIT mode, timeline
BEGIN_EXIT callspan_trampoline_exit_\mode
  SAVE
  mov callspan_local@gottpoff(%rip), %rsi
  mov %fs:LOCAL_CURSOR(%rsi), %rcx
  mov NODE_GATE(%rcx), %eax
  shr $GATE_ID_SHIFT, %eax
  and $GATE_ID_MASK, %eax
  cmp SITE_FUNCTION(%r11), %eax
  jne .Lno_node\@
  cmp NODE_FRAME(%rcx), %rsp
  jne .Lundo_exit\@
  testl $UNCOMMON_NODES, NODE_FLAGS(%rcx)
  jnz .Lundo_exit\@
  testl $GATE_TIMED, NODE_GATE(%rcx)
  jz .Lcounted_exit\@
  rdtsc
  shl $32, %rdx
  or %rax, %rdx
  cmp %fs:LOCAL_POLL(%rsi), %rdx
  jae .Lundo_exit\@
  sub %fs:LOCAL_LAST(%rsi), %rdx
  cmp callspan_live+LIVE_GAP(%rip), %rdx
  jae .Lundo_exit\@
.if \timeline
  mov %r9, -64(%rsp)
  lea EXIT_BIT(%rdx), %r9d
  APPEND %r9w, 2
  mov -64(%rsp), %r9
  jne .Lundo_exit\@
.endif
  add %rdx, %fs:LOCAL_LAST(%rsi)
  add %rdx, NODE_SELF(%rcx)
.Lclose\@:
  mov %rcx, %rax
1:
  mov NODE_PARENT(%rax), %rax
  testb $TALLIED_NODE, NODE_FLAGS(%rax)
  jnz 1b
  mov %rax, %fs:LOCAL_CURSOR(%rsi)
  movq $-1, NODE_FRAME(%rcx)
.Lreturn\@:
  RESTORE
  ret
.Lcounted_exit\@:
  JUMP_UNLESS_UP_TO_DATE .Lundo_exit\@
  jmp .Lclose\@
.Lno_node\@:
  JUMP_UNLESS_UP_TO_DATE .Lundo_exit\@
  cmp NODE_FRAME(%rcx), %rsp
  jb .Lreturn\@
.Lundo_exit\@:
  RESTORE
  jmp .Lgeneral_exit
END callspan_trampoline_exit_\mode
.endm

QUICK_ENTER time, 0
QUICK_EXIT time, 0
QUICK_ENTER trace, 1
QUICK_EXIT trace, 1

  .section .note.GNU-stack, "", @progbits
