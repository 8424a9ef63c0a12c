// SPDX-License-Identifier: Apache-2.0
// Takes a signal at each instruction of a call and its probes in turn; the handler makes the same call.
// functions: handler leaf after attempt
// needs: x86_64
// variable: CALLSPAN_CPU_TIME=off
#define _GNU_SOURCE
#include "support/single_step.h"

static long leaves, handled;

TRACED void leaf(void) { __atomic_add_fetch(&leaves, 1, __ATOMIC_RELAXED); }
TRACED void handler(void) { handled++; leaf(); EFFECT(); }
TRACED void after(void) { EFFECT(); }

// Without a frame of its own, the handler counts in the very node that was being entered.
UNTRACED void bare_handler(void) { leaf(); EFFECT(); }

TRACED int attempt(void (*function)(void), long steps) {
  leaf();
  start_stepping(function, steps);
  leaf();
  const int done = stop_stepping();
  after();
  return done;
}

int main(void) {
  long attempts = 0;
  for (int done = 0, steps = 1; !done && steps < kMaxSteps; steps++, attempts += 2) {
    done = attempt(handler, steps);
    attempt(bare_handler, steps);
  }
  CHECK(handled > 3);
  EXPECT("calls", "leaf", leaves);
  EXPECT("calls", "handler", handled);
  EXPECT("path", "handler;leaf", handled);
  EXPECT("path", "main;attempt;after", attempts);
  return 0;
}
