// SPDX-License-Identifier: Apache-2.0
// Handles signals on alternate stacks that lie first below and then above the interrupted frames.
// calls: run 2
// calls: raiser 100
// calls: on_signal 100
// calls: inside 100
// calls: after 100
// path: main;run;raiser;on_signal;inside 100
// path: main;run;raiser;after 100
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

#include "support/hazard.h"

enum { SIZE = 64 << 10 };
static char low_stack[SIZE];
static char *current;
static volatile sig_atomic_t handled;

TRACED void inside(void) {
  CHECK((uintptr_t)__builtin_frame_address(0) - (uintptr_t)current < SIZE);
  handled++;
}

TRACED void on_signal(int sig) { CHECK(sig == SIGUSR1); inside(); EFFECT(); }
TRACED void after(void) { EFFECT(); }
TRACED void raiser(void) { raise(SIGUSR1); after(); EFFECT(); }

TRACED void run(char *memory) {
  stack_t stack = {.ss_sp = current = memory, .ss_size = SIZE};
  CHECK(sigaltstack(&stack, NULL) == 0);
  for (int i = 0; i < 50; i++) raiser();
  stack.ss_flags = SS_DISABLE;
  CHECK(sigaltstack(&stack, NULL) == 0);
}

int main(void) {
  char high_stack[SIZE];
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK};
  CHECK(sigaction(SIGUSR1, &action, NULL) == 0);
  run(low_stack);
  run(high_stack);
  CHECK(handled == 100);
  return 0;
}
