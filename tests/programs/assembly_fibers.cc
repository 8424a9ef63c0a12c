// SPDX-License-Identifier: Apache-2.0
// Switches stacks in assembly, as Boost.Context does, and throws on a fiber across a switch.
// calls: fiber_main 1
// calls: yield_then_throw 20
// calls: caught 20
// calls: between 21
// path: fiber_main;yield_then_throw 20
// path: fiber_main;caught 20
// path: main;resume;between 21
// needs: x86_64
#include "support/hazard.h"

extern "C" void jump_fcontext(void*** save, void** load);
__asm__(
    ".pushsection .text; .globl jump_fcontext; jump_fcontext:"
    "push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15;"
    "mov %rsp, (%rdi); mov %rsi, %rsp;"
    "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx; ret; .popsection");

constexpr int kWords = 32 << 10;
alignas(16) static void* stack[kWords];
static void** home;
static void** fiber = &stack[kWords - 8];  // Six registers, the entry point and no return address.

TRACED void caught() { EFFECT(); }
TRACED void between() { EFFECT(); }
TRACED void yield_then_throw() { jump_fcontext(&fiber, home); throw 1; }
TRACED void resume() { jump_fcontext(&home, fiber); between(); EFFECT(); }

TRACED void fiber_main() {
  for (int i = 0; i < 20; i++) {
    try {
      yield_then_throw();
    } catch (int) {
      caught();
    }
  }
  jump_fcontext(&fiber, home);
}

int main() {
  fiber[6] = reinterpret_cast<void*>(fiber_main);
  for (int i = 0; i < 21; i++) resume();
}
