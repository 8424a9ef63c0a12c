// SPDX-License-Identifier: Apache-2.0
// Overflows the main stack for real, so only the calls made before the runaway recursion are counted.
// calls: prepare 1000
// calls: doomed 1
// path: main;prepare 1000
// path: main;doomed 1
// signal: SIGSEGV
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/hazard.h"

static volatile int forever = 1;

TRACED int prepare(int x) { EFFECT(); return x + 1; }

TRACED int runaway(int depth) {
  char pad[256];
  __asm__ volatile("" : : "r"(pad) : "memory");
  if (forever) depth = runaway(depth + 1);
  EFFECT();
  return depth;
}

TRACED void doomed(void) { runaway(0); EFFECT(); }

int main(void) {
  struct rlimit limit = {1 << 20, 1 << 20};
  int x = 0;
  CHECK(setrlimit(RLIMIT_STACK, &limit) == 0);
  for (int i = 0; i < 1000; i++) x = prepare(x);
  CHECK(x == 1000 && write(1, "ready\n", 6) == 6);
  doomed();
  return 1;
}
