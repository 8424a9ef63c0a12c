// SPDX-License-Identifier: Apache-2.0
// Calls through an ifunc whose instrumented (but uncounted) resolver runs during relocation.
// calls: caller 100
// calls: chosen 100
// calls: rejected 0
// path: main;caller;chosen 100
#include <stdio.h>
#include <unistd.h>

#include "support/hazard.h"

typedef int Function(int);
static volatile int prefer_chosen = 1;

TRACED int chosen(int x) { EFFECT(); return x + 1; }
TRACED int rejected(int x) { EFFECT(); return x - 1; }
TRACED Function *resolve(void) { return prefer_chosen ? chosen : rejected; }
int dispatch(int) __attribute__((ifunc("resolve")));

TRACED int caller(int x) { x = dispatch(x); EFFECT(); return x; }

int main(void) {
  for (int i = 0; i < 100; i++) CHECK(caller(i) == i + 1);
  return 0;
}
