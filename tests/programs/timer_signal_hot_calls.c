// SPDX-License-Identifier: Apache-2.0
// Interrupts a hot call loop with a 50 microsecond timer whose handler makes calls and re-arms it.
// calls: hot 200000
// calls: leaf 200000
// calls: on_alarm 1000
// calls: tick 1000
// root: on_alarm
// path: main;hot;leaf 200000
// path: on_alarm;tick 1000
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

#include "support/hazard.h"

static const struct itimerval once = {.it_value = {.tv_usec = 50}};
static volatile sig_atomic_t ticks;

TRACED int tick(void) { return ++ticks; }

TRACED void on_alarm(int sig) {
  CHECK(sig == SIGALRM);
  if (tick() < 1000) setitimer(ITIMER_REAL, &once, NULL);
  EFFECT();
}

TRACED double leaf(double x) { EFFECT(); return x + 0.5; }
TRACED double hot(double x) { x = leaf(x); EFFECT(); return x + 0.25; }

int main(void) {
  struct sigaction action = {.sa_handler = on_alarm, .sa_flags = SA_RESTART};
  double x = 0;
  CHECK(sigaction(SIGALRM, &action, NULL) == 0);
  CHECK(setitimer(ITIMER_REAL, &once, NULL) == 0);
  for (int i = 0; i < 200000; i++) x = hot(x);
  while (ticks < 1000) {}
  CHECK(x == 150000.0);
  return 0;
}
