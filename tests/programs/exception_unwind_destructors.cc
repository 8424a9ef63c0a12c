// SPDX-License-Identifier: Apache-2.0
// Runs destructors during unwinding that call functions, which throw and catch a second exception.
// calls: outer 100
// calls: inner 100
// calls: thrower 300
// calls: release 200
// calls: after 100
// path: main;outer;inner;thrower 100
// path: main;outer;inner;release 100
// path: main;outer;release 100
// path: release;thrower 200
// path: main;after 100
#include <exception>
#include <stdio.h>
#include <unistd.h>

#include "support/hazard.h"
#define INLINE __attribute__((always_inline, no_instrument_function))

static int order;

TRACED void thrower(int value) { EFFECT(); throw value; }

TRACED void release(int id) {
  CHECK(std::uncaught_exceptions() == 1);
  try { thrower(id); } catch (int thrown) { order = order * 10 + thrown; }
  EFFECT();
}

struct Guard {
  int id;
  INLINE ~Guard() { release(id); }
};

TRACED void inner() { Guard guard{1}; thrower(7); }
TRACED void outer() { Guard guard{2}; inner(); }
TRACED void after() { CHECK(order == 12); order = 0; EFFECT(); }

int main() {
  for (int i = 0; i < 100; i++) {
    int seen = 0;
    try { outer(); } catch (int thrown) { seen = thrown; }
    CHECK(seen == 7);
    after();
  }
}
