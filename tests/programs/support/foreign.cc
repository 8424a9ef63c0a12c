// SPDX-License-Identifier: Apache-2.0
// Code that is built without probes, as a system library is.
#include <setjmp.h>

extern "C" void pass_through(void (*callback)()) {
  callback();
  __asm__ volatile("");
}

extern "C" void catch_and_go_on(void (*risky)(), void (*next)()) {
  try {
    risky();
  } catch (int) {
    next();
  }
  __asm__ volatile("");
}

extern "C" void protected_call(void (*risky)(jmp_buf)) {
  jmp_buf escape;
  if (setjmp(escape) == 0) risky(escape);
}
