// SPDX-License-Identifier: Apache-2.0
// Throws through three frames on every other call, then calls on from the catching frame.
// calls: catcher 200
// calls: level1 200
// calls: level2 200
// calls: thrower 200
// calls: in_catch 100
// calls: after 200
// path: main;catcher;level1;level2;thrower 200
// path: main;catcher;in_catch 100
// path: main;catcher;after 200
#include <stdio.h>
#include <unistd.h>

#include "support/hazard.h"

static int caught, finished;

TRACED int thrower(int i) { EFFECT(); if (i & 1) throw i; return i; }
TRACED int level2(int i) { i = thrower(i); EFFECT(); return i; }
TRACED int level1(int i) { i = level2(i); EFFECT(); return i; }
TRACED void in_catch() { caught++; EFFECT(); }
TRACED void after() { finished++; EFFECT(); }

TRACED int catcher(int i) {
  int result;
  try {
    result = level1(i);
  } catch (int thrown) {
    in_catch();
    result = -thrown;
  }
  after();
  EFFECT();
  return result;
}

int main() {
  for (int i = 0; i < 200; i++) CHECK(catcher(i) == (i & 1 ? -i : i));
  CHECK(caught == 100 && finished == 200);
}
