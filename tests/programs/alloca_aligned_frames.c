// SPDX-License-Identifier: Apache-2.0
// Uses alloca and over-aligned locals, alone and together, so that prologues realign the stack.
// calls: dynamic 200
// calls: aligned 200
// calls: both 200
// calls: fill 800
// path: main;dynamic;fill 200
// path: main;dynamic;aligned;fill 200
// path: main;dynamic;aligned;both;fill 400
#include <alloca.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "support/hazard.h"

TRACED void fill(char *memory, int size, int alignment, int value) {
  CHECK((uintptr_t)memory % alignment == 0);
  memset(memory, value, size);
  EFFECT();
}

TRACED long both(int size, long a, long b, long c, long d, long e, long on_stack) {
  _Alignas(64) char fixed[64];
  char *extra = alloca(size);
  fill(fixed, sizeof fixed, 64, 1);
  fill(extra, size, 16, 2);
  return fixed[63] + extra[size - 1] + a + b + c + d + e + on_stack;
}

TRACED long aligned(int size) {
  _Alignas(4096) char page[4096];
  fill(page, sizeof page, 4096, 3);
  long below = both(size, 1, 2, 3, 4, 5, size);
  return below + page[4095];
}

TRACED long dynamic(int size) {
  char *memory = alloca(size);
  fill(memory, size, 16, 4);
  long below = aligned(size);
  return below + memory[size - 1];
}

int main(void) {
  for (int i = 0; i < 200; i++) CHECK(dynamic(1 + 97 * i) == 26 + 97 * i);
  return 0;
}
