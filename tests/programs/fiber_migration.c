// SPDX-License-Identifier: Apache-2.0
// Resumes one fiber on a new thread each time, so that calls begin on one thread and end on another.
// calls: fiber_main 1
// calls: carrier 11
// calls: suspend 10
// calls: leaf 21
// path: fiber_main;suspend;leaf 10
// path: carrier;leaf 11
// flags: -pthread
#include <pthread.h>
#include <stdio.h>
#include <ucontext.h>
#include <unistd.h>

#include "support/hazard.h"

static ucontext_t home, fiber;
static char stack[256 << 10];
static int totals[2];

TRACED void leaf(int id) { totals[id]++; EFFECT(); }
TRACED void suspend(void) { CHECK(swapcontext(&fiber, &home) == 0); leaf(0); EFFECT(); }
TRACED void fiber_main(void) { for (int i = 0; i < 10; i++) suspend(); EFFECT(); }

TRACED void *carrier(void *arg) {
  CHECK(swapcontext(&home, &fiber) == 0);
  leaf(1);
  EFFECT();
  return arg;
}

int main(void) {
  CHECK(getcontext(&fiber) == 0);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  fiber.uc_link = &home;
  makecontext(&fiber, fiber_main, 0);
  for (int i = 0; i < 11; i++) {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, carrier, NULL) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
  }
  CHECK(totals[0] == 10 && totals[1] == 11);
  return 0;
}
