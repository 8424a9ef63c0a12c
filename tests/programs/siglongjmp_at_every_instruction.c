// SPDX-License-Identifier: Apache-2.0
// Leaves a call and its probes by siglongjmp from each of their instructions in turn.
// functions: handler victim after attempt
// needs: x86_64
// variable: CALLSPAN_CPU_TIME=off
#define _GNU_SOURCE
#include <setjmp.h>

#include "support/single_step.h"

static sigjmp_buf escape;
static long handled;

TRACED void victim(void) { EFFECT(); }
TRACED void handler(void) { handled++; siglongjmp(escape, 1); }
TRACED void after(void) { EFFECT(); }

TRACED int attempt(long steps) {
  volatile int done = 0;
  victim();
  if (sigsetjmp(escape, 1) == 0) {
    start_stepping(handler, steps);
    victim();
    done = stop_stepping();
  }
  after();
  return done;
}

int main(void) {
  long attempts = 1;
  while (!attempt(attempts) && attempts < kMaxSteps) attempts++;
  CHECK(handled > 3);
  EXPECT("calls", "handler", handled);
  EXPECT("calls", "after", attempts);
  EXPECT("path", "main;attempt;after", attempts);
  return 0;
}
