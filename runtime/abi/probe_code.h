// SPDX-License-Identifier: Apache-2.0
// The instructions of the probes. Both plugins emit these, and the runtime runs them to measure
// their cost. They are templates of GCC's extended assembly, which takes only literals; hence the
// macros.
//
//   ENTRY_TEST   %0 the record, %1 the LivePage, %l2 where to go for the `enter` hook.
//                Falls through if the gate is zero, or after tallying the call.
//   HOOKED_TEST  %0 the record, %l1 where to go if its gate wants the hooks.
//   HOOK_CALL    %0 the result, in ProbeCode::result_register; %1 the record, %2 the hook, %3 the
//   frame.
//
// A hook needs no stack alignment and keeps every vector register. It writes below the stack
// pointer, so a function with probes has no red zone.
#ifndef CALLSPAN_RUNTIME_ABI_PROBE_CODE_H_
#define CALLSPAN_RUNTIME_ABI_PROBE_CODE_H_

#include <stddef.h>

#include "runtime/abi/probes.h"

namespace callspan::abi {

// Operands are in memory: the gate, the page, the pointer to the hook, and the byte at the frame.
// After a fork the page holds zero, and the word at %fs:0 is a pointer, which cannot carry.
#define CALLSPAN_ENTRY_TEST_X86_64                           \
  "{movq %0, %%r11|mov r11, %0}\n"                           \
  "{testq %%r11, %%r11|test r11, r11}\n"                     \
  "jz 1f\n"                                                  \
  "{movq %1, %%r10|mov r10, %1}\n"                           \
  "{addq %%fs:(%%r10), %%r11|add r11, QWORD PTR fs:[r10]}\n" \
  "jnc %l2\n"                                                \
  "{incq (%%r11)|inc QWORD PTR [r11]}\n"                     \
  "1:\n"
// The operand has 32 bits.
#define CALLSPAN_HOOKED_TEST_X86_64 \
  "{cmpl $0, %0|cmp %0, 0}\n"       \
  "js %l1\n"
#define CALLSPAN_HOOK_CALL_X86_64  \
  "{leaq %3, %%r10|lea r10, %3}\n" \
  "{movq %1, %%r11|mov r11, %1}\n" \
  "{call *%2|call %2}\n"

// Operands are symbols, but for the frame, which is in a register. %2 is the ModuleState, and %4
// the hook's offset in it. The gate must be read before the page: a false dependency orders them.
// The exclusive store fails if a signal handler has run since the load.
#define CALLSPAN_ENTRY_TEST_AARCH64 \
  "adrp x16, %0+8\n"                \
  "ldr x16, [x16, :lo12:%0+8]\n"    \
  "cbz x16, 2f\n"                   \
  "adrp x17, %1\n"                  \
  "eor x15, x16, x16\n"             \
  "add x17, x17, x15\n"             \
  "ldr x17, [x17, :lo12:%1]\n"      \
  "cbz x17, %l2\n"                  \
  "mrs x15, tpidr_el0\n"            \
  "ldr x17, [x15, x17]\n"           \
  "adds x16, x16, x17\n"            \
  "b.cc %l2\n"                      \
  "1: ldxr x17, [x16]\n"            \
  "add x17, x17, #1\n"              \
  "stxr w15, x17, [x16]\n"          \
  "cbnz w15, 1b\n"                  \
  "2:\n"
#define CALLSPAN_HOOKED_TEST_AARCH64 \
  "adrp x16, %0+8\n"                 \
  "ldr w16, [x16, :lo12:%0+8]\n"     \
  "cmp w16, #0\n"                    \
  "b.lt %l1\n"
#define CALLSPAN_HOOK_CALL_AARCH64 \
  "mov x10, %3\n"                  \
  "adrp x9, %1+8\n"                \
  "ldr x9, [x9, :lo12:%1+8]\n"     \
  "adrp x16, %2+%c4\n"             \
  "ldr x16, [x16, :lo12:%2+%c4]\n" \
  "blr x16\n"
static_assert(offsetof(ProbeRecord, gate) == 8 && offsetof(ModuleState, any_function) == 0);

// The registers that each may change, beside the flags and the result.
#define CALLSPAN_ENTRY_TEST_CLOBBERS_X86_64 "r10", "r11"
#define CALLSPAN_HOOK_CALL_CLOBBERS_X86_64 "r10"
#define CALLSPAN_ENTRY_TEST_CLOBBERS_AARCH64 "x15", "x16", "x17"
#define CALLSPAN_HOOKED_TEST_CLOBBERS_AARCH64 "x16"
#define CALLSPAN_HOOK_CALL_CLOBBERS_AARCH64 \
  "x10", "x11", "x12", "x13", "x14", "x15", "x16", "x17", "x30"

struct Assembly {
  const char* text;
  const char* clobbers[10];  // Up to the first null.
};

struct ProbeCode {
  Assembly entry_test;
  Assembly hooked_test;
  Assembly
      hook_call;  // It clobbers memory too, and writes the result before it has read its inputs.
  const char* result_register;
};

inline constexpr ProbeCode kX86ProbeCode = {
    {CALLSPAN_ENTRY_TEST_X86_64, {CALLSPAN_ENTRY_TEST_CLOBBERS_X86_64}},
    {CALLSPAN_HOOKED_TEST_X86_64, {}},
    {CALLSPAN_HOOK_CALL_X86_64, {CALLSPAN_HOOK_CALL_CLOBBERS_X86_64}},
    "r11"};

inline constexpr ProbeCode kAArch64ProbeCode = {
    {CALLSPAN_ENTRY_TEST_AARCH64, {CALLSPAN_ENTRY_TEST_CLOBBERS_AARCH64}},
    {CALLSPAN_HOOKED_TEST_AARCH64, {CALLSPAN_HOOKED_TEST_CLOBBERS_AARCH64}},
    {CALLSPAN_HOOK_CALL_AARCH64, {CALLSPAN_HOOK_CALL_CLOBBERS_AARCH64}},
    "x9"};

}  // namespace callspan::abi

#endif  // CALLSPAN_RUNTIME_ABI_PROBE_CODE_H_
