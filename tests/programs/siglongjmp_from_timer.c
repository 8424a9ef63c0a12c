// SPDX-License-Identifier: Apache-2.0
// Leaves a hot call loop by siglongjmp from a timer's handler, wherever the signal falls.
// calls: attempt 100
// calls: handler 100
// calls: after 100
// path: main;attempt;after 100
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

#include "support/hazard.h"

static sigjmp_buf escape;

TRACED void leaf(void) { EFFECT(); }
TRACED void hot(void) { leaf(); EFFECT(); }
TRACED void handler(int signal) { siglongjmp(escape, signal); }
TRACED void after(void) { EFFECT(); }

TRACED void attempt(int delay_us) {
  const struct itimerval once = {.it_value = {.tv_usec = delay_us}};
  if (sigsetjmp(escape, 1) == 0) {
    CHECK(setitimer(ITIMER_REAL, &once, NULL) == 0);
    for (;;) hot();
  }
  after();
  EFFECT();
}

int main(void) {
  const struct sigaction action = {.sa_handler = handler};
  CHECK(sigaction(SIGALRM, &action, NULL) == 0);
  for (int i = 0; i < 100; i++) attempt(10 + i % 30);
  return 0;
}
