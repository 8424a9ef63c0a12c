// SPDX-License-Identifier: Apache-2.0
// Drops fibers in mid-call with setcontext and starts new ones on the same stack.
// calls: fiber_main 50
// calls: give_up 50
// calls: after 50
// path: fiber_main;nested;give_up 50
// path: main;schedule;after 50
#include <ucontext.h>

#include "support/hazard.h"

static ucontext_t home, fiber;
static char stack[256 << 10];

TRACED void give_up(void) { setcontext(&home); EFFECT(); }
TRACED void nested(void) { give_up(); EFFECT(); }
TRACED void fiber_main(void) { nested(); EFFECT(); }
TRACED void after(void) { EFFECT(); }

TRACED void schedule(void) {
  volatile int started = 0;
  CHECK(getcontext(&fiber) == 0);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  makecontext(&fiber, fiber_main, 0);
  CHECK(getcontext(&home) == 0);
  if (!started++) setcontext(&fiber);
  after();
  EFFECT();
}

int main(void) {
  for (int i = 0; i < 50; i++) schedule();
  return 0;
}
