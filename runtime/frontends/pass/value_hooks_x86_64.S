// SPDX-License-Identifier: Apache-2.0
// The hooks of runtime/abi/values.h. They repeat callspan_step_word, and RecordValues for a list of
// plain numbers, because saving registers for C++ costs more than that work.
#include "runtime/frontends/pass/hook_macros_x86_64.inc"
#include "runtime/frontends/pass/value_layout.h"

  .text

// r10: the word.
BEGIN callspan_hook_word
  mov callspan_local@gottpoff(%rip), %r11
  mov %fs:LOCAL_THREAD(%r11), %r11
  test %r11, %r11
  jz 1f
  mov %rax, -8(%rsp)
  mov STAGED_COUNT(%r11), %eax
  incl STAGED_COUNT(%r11)
  and $STAGED_MASK, %eax
  mov %r10, (%r11,%rax,8)
  mov -8(%rsp), %rax
1:
  ret
END callspan_hook_word

.macro SAVE_MORE
  SAVE
  mov %rdi, -40(%rsp)
  mov %r8, -48(%rsp)
  mov %r9, -56(%rsp)
.endm

.macro RESTORE_MORE
  RESTORE
  mov -40(%rsp), %rdi
  mov -48(%rsp), %r8
  mov -56(%rsp), %r9
.endm

// rsi: the thread's variables, from %fs. rdi: the plan, then its next shift. r8: the thread.
// r9: the place of the next word. edx: the offset in the buffer. r10: the frame, then the number.
.macro LIST name, list, piece
BEGIN callspan_hook_quick_\name
  SAVE_MORE
  mov callspan_local@gottpoff(%rip), %rsi
  JUMP_UNLESS_UP_TO_DATE .Lgeneral\@
  mov %r11, %rdi
  btr $31, %rdi
  jnc .Lgeneral\@
  rol $32, %rdi
  mov %fs:LOCAL_CURSOR(%rsi), %rcx
  cmp NODE_FRAME(%rcx), %r10
  jne .Lgeneral\@
  mov NODE_GATE(%rcx), %eax
  shr $GATE_ID_SHIFT, %eax
  and $GATE_ID_MASK, %eax
  cmp PLAN_ID(%rdi), %eax
  jne .Lgeneral\@
  mov NODE_PARENT(%rcx), %rax
  mov NODE_TIMELINE_DEPTH(%rax), %eax
  cmp NODE_TIMELINE_DEPTH(%rcx), %eax
  je .Lgeneral\@
  mov PLAN_WRITTEN_TO(%rdi), %rax
  cmp callspan_live+LIVE_RECORDING(%rip), %rax
  jne .Lgeneral\@
  movzbl \list + LIST_PLAIN_WORDS(%rdi), %ecx
  test %ecx, %ecx
  jz .Lgeneral\@
  mov %fs:LOCAL_EVENTS_SIZE(%rsi), %edx
  imul $NUMBER_BYTES, %ecx, %eax
  add %rdx, %rax
  cmp callspan_live+LIVE_LIMIT(%rip), %eax
  ja .Lgeneral\@
  mov %fs:LOCAL_THREAD(%rsi), %r8
  mov STAGED_COUNT(%r8), %r9d
  sub %ecx, %r9d
  mov %r9d, -60(%rsp)
  mov %r10, -72(%rsp)
  mov %r11, -80(%rsp)
  mov %fs:LOCAL_EVENTS(%rsi), %r11
  add $\list + LIST_SHIFTS, %rdi
.Lword\@:
  mov %r9d, %eax
  and $STAGED_MASK, %eax
  mov (%r8,%rax,8), %r10
  cmp .Lunknown_word(%rip), %r10
  je .Lpartly\@
  movzbl (%rdi), %ecx
  inc %rdi
  shl %cl, %r10
  test %cl, %cl
  jns .Lunsigned\@
  sar %cl, %r10
  lea (%r10,%r10), %rax
  sar $63, %r10
  xor %rax, %r10
.Lpiece\@:
  mov %r10, %rcx
  shr $PIECE_BITS_IN_KIND, %rcx
  shl $48, %rcx
  mov %r10d, %eax
  and $(1 << PIECE_BITS_IN_KIND) - 1, %eax
  shl $16, %eax
  or \piece(%rip), %rax
  or %rax, %rcx
  shr $PIECE_BITS, %r10
  jnz .Lhas_more\@
  xor %eax, %eax
  cmpxchg %rcx, (%r11,%rdx)
  jne .Lpartly\@
  add $8, %edx
  inc %r9d
  cmp STAGED_COUNT(%r8), %r9d
  jne .Lword\@
  mov %edx, %fs:LOCAL_EVENTS_SIZE(%rsi)
  mov -60(%rsp), %eax
  mov %eax, STAGED_COUNT(%r8)
  RESTORE_MORE
  ret
.Lunsigned\@:
  shr %cl, %r10
  jmp .Lpiece\@
.Lhas_more\@:
  or $PIECE_HAS_MORE, %rcx
  xor %eax, %eax
  cmpxchg %rcx, (%r11,%rdx)
  jne .Lpartly\@
  add $8, %edx
  jmp .Lpiece\@
.Lpartly\@:
  mov -72(%rsp), %r10
  mov -80(%rsp), %r11
  or $GATE_PARTLY_STORED, %r11
.Lgeneral\@:
  RESTORE_MORE
  jmp callspan_hook_\name
END callspan_hook_quick_\name
.endm

LIST arguments, PLAN_ARGUMENTS, .Largument_piece
LIST result, PLAN_RESULT, .Lresult_piece

  .section .rodata
  .balign 8
.Lunknown_word:
  .quad UNKNOWN_WORD
.Largument_piece:
  .quad ARGUMENT_PIECE
.Lresult_piece:
  .quad RESULT_PIECE

  .section .note.GNU-stack, "", @progbits
