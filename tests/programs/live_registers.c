// SPDX-License-Identifier: Apache-2.0
// Keeps many values live across a leaf call, which gcc's -fipa-ra leaves in call-clobbered registers.
// calls: juggle 10000
// calls: leaf 10000
// path: main;juggle;leaf 10000
#include <stdio.h>
#include <unistd.h>

#include "support/hazard.h"

static volatile long whole[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
static volatile double real[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};

#define EACH(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11)
#define LOAD(n) long w##n = whole[n]; double r##n = real[n];
#define VERIFY(n) wrong += w##n != whole[n]; wrong += r##n != real[n];

TRACED void leaf(void) { EFFECT(); }

TRACED int juggle(void) {
  int wrong = 0;
  EACH(LOAD)
  leaf();
  EACH(VERIFY)
  return wrong;
}

int main(void) {
  for (int i = 0; i < 10000; i++) CHECK(juggle() == 0);
  return 0;
}
