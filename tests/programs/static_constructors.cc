// SPDX-License-Identifier: Apache-2.0
// Makes calls before and after main, from the constructors and destructors of the program and a library.
// calls: early 1
// calls: object_made 1
// calls: object_gone 1
// calls: late 1
// calls: advance 5
// calls: library_init 1
// calls: library_fini 1
// calls: library_step 3
// path: early;advance 1
// path: object_made;advance 1
// path: main;advance 1
// path: object_gone;advance 1
// path: late;advance 1
// path: library_init;library_step 1
// path: main;library_step 1
// path: library_fini;library_step 1
// link: lifecycle.c
#include <stdio.h>
#include <unistd.h>

#include "support/hazard.h"

extern "C" int library_step();
static volatile int stage;

TRACED void advance(int expected) { CHECK(stage == expected); stage = expected + 1; }
TRACED __attribute__((constructor(101))) void early() { advance(0); EFFECT(); }
TRACED void object_made() { advance(1); EFFECT(); }
TRACED void object_gone() { advance(3); EFFECT(); }
TRACED __attribute__((destructor(101))) void late() { advance(4); EFFECT(); }

static struct Object {
  Object() { object_made(); }
  ~Object() { object_gone(); }
} object;

int main() {
  advance(2);
  CHECK(library_step() == 2);
}
