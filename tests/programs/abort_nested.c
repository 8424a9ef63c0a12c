// SPDX-License-Identifier: Apache-2.0
// Ends with abort from a nested call.
// calls: work 1000
// calls: finish 1
// calls: die 1
// path: main;work 1000
// path: main;finish;die 1
// signal: SIGABRT
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/hazard.h"

TRACED int work(int x) { EFFECT(); return x + 1; }
TRACED void die(void) { EFFECT(); abort(); }
TRACED void finish(void) { die(); EFFECT(); }

int main(void) {
  int x = 0;
  for (int i = 0; i < 1000; i++) x = work(x);
  CHECK(x == 1000 && write(1, "ready\n", 6) == 6);
  finish();
}
