// SPDX-License-Identifier: Apache-2.0
// Switches between two ucontext fibers that are suspended in mid-call at different depths.
// calls: fiber_a 1
// calls: fiber_b 1
// calls: nested 50
// calls: suspend 100
// calls: resume 102
// calls: leaf 202
// path: fiber_a;suspend;leaf 50
// path: fiber_b;nested;suspend;leaf 50
// path: main;resume;leaf 102
#include <stdio.h>
#include <ucontext.h>
#include <unistd.h>

#include "support/hazard.h"

static ucontext_t scheduler, fibers[2];
static char stacks[2][256 << 10];
static int totals[3];

TRACED void leaf(int id) { totals[id]++; EFFECT(); }

TRACED void suspend(int id) {
  CHECK(swapcontext(&fibers[id], &scheduler) == 0);
  leaf(id);
  EFFECT();
}

TRACED void resume(int id) {
  CHECK(swapcontext(&scheduler, &fibers[id]) == 0);
  leaf(2);
  EFFECT();
}

TRACED void nested(void) { suspend(1); EFFECT(); }
TRACED void fiber_a(void) { for (int i = 0; i < 50; i++) suspend(0); EFFECT(); }
TRACED void fiber_b(void) { for (int i = 0; i < 50; i++) nested(); EFFECT(); }

int main(void) {
  for (volatile int id = 0; id < 2; id++) {
    CHECK(getcontext(&fibers[id]) == 0);
    fibers[id].uc_stack = (stack_t){.ss_sp = stacks[id], .ss_size = sizeof stacks[id]};
    fibers[id].uc_link = &scheduler;
    makecontext(&fibers[id], id ? fiber_b : fiber_a, 0);
  }
  for (int i = 0; i < 102; i++) resume(i & 1);
  CHECK(totals[0] == 50 && totals[1] == 50 && totals[2] == 102);
  return 0;
}
