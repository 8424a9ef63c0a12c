// SPDX-License-Identifier: Apache-2.0
// A forked child's first call, in which it gets its own recording, has floating-point arguments.
// calls: weigh 1
// path: main;weigh 1
// needs: fork
#include <sys/wait.h>

#include "support/hazard.h"

static volatile double one = 1;

TRACED double weigh(double a, double b, double c, double d) {
  EFFECT();
  return a + 10 * b + 100 * c + 1000 * d;
}

int main(void) {
  if (fork() == 0) {
    CHECK(weigh(one, one + 1, one + 2, one + 3) == 4321);
    _exit(0);
  }
  int status = 1;
  CHECK(wait(&status) > 0 && status == 0);
  return 0;
}
