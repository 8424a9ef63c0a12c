// SPDX-License-Identifier: Apache-2.0
// Makes direct, indirect and library tail calls, expecting only paths that hold with or without them.
// calls: driver 500
// calls: first 500
// calls: second 500
// calls: last 500
// calls: leaf 500
// calls: into_libc 500
// calls: after 500
// path: main;driver;first 500
// path: last;leaf 500
// path: main;driver;into_libc 500
// path: main;driver;after 500
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/hazard.h"

TRACED long leaf(long x) { EFFECT(); return x + 1; }
TRACED long last(long x) { x = leaf(x); EFFECT(); return x; }
long (*volatile next)(long) = last;
TRACED long second(long x) { EFFECT(); return next(x + 10); }
TRACED long first(long x) { EFFECT(); return second(x + 100); }
TRACED long into_libc(const char *text) { EFFECT(); return strtol(text, NULL, 10); }
TRACED long after(long x) { EFFECT(); return -x; }

TRACED long driver(long x) {
  x = first(x);
  x += into_libc("1000");
  x = after(x);
  EFFECT();
  return x;
}

int main(void) {
  for (long i = 0; i < 500; i++) CHECK(driver(i) == -(i + 1111));
  return 0;
}
