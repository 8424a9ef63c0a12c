// SPDX-License-Identifier: Apache-2.0
// Jumps out with _longjmp, with the compiler's builtin, and into code that has no probes.
// calls: leave_by_library 10
// calls: leave_to_foreign 10
// calls: after 20
// path: main;library;after 10
// path: main;foreign;leave_to_foreign 10
// path: main;after 10
// flags: -fno-builtin
// plain: foreign.cc
#include <setjmp.h>

#include "support/hazard.h"

extern "C" void protected_call(void (*risky)(jmp_buf));

TRACED void after() { EFFECT(); }
TRACED void leave_by_library(jmp_buf escape) { _longjmp(escape, 1); }
TRACED void leave_to_foreign(jmp_buf escape) { longjmp(escape, 1); }
TRACED void foreign() { protected_call(leave_to_foreign); EFFECT(); }

TRACED void library() {
  jmp_buf escape;
  if (_setjmp(escape) == 0) leave_by_library(escape);
  after();
  EFFECT();
}

#ifdef __x86_64__
TRACED void leave_by_builtin(void** escape) { __builtin_longjmp(escape, 1); }
TRACED void after_builtin() { EFFECT(); }

TRACED void builtin() {
  void* escape[5];
  if (__builtin_setjmp(escape) == 0) leave_by_builtin(escape);
  after_builtin();
  EFFECT();
}
#endif

int main() {
  for (int i = 0; i < 10; i++) {
    library();
    foreign();
    after();
#ifdef __x86_64__
    builtin();
    if (i == 0) EXPECT("path", "main;builtin;after_builtin", 10);
#endif
  }
}
