// SPDX-License-Identifier: Apache-2.0
// Makes ordinary direct and indirect calls, as a control that every tracer should get right.
// calls: outer 100
// calls: middle 300
// calls: leaf 400
// path: main;outer;middle;leaf 300
// path: main;outer;leaf 100
#include <stdio.h>
#include <unistd.h>

#include "support/hazard.h"

TRACED int leaf(int x) { EFFECT(); return x + 1; }
TRACED int middle(int x) { x = leaf(x); EFFECT(); return x; }
int (*volatile indirect)(int) = leaf;

TRACED int outer(int x) {
  for (int i = 0; i < 3; i++) x = middle(x);
  x = indirect(x);
  EFFECT();
  return x;
}

int main(void) {
  int x = 0;
  for (int i = 0; i < 100; i++) x = outer(x);
  CHECK(x == 400);
  return 0;
}
