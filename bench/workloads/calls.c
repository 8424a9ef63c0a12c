// SPDX-License-Identifier: Apache-2.0
// Measures the cost of one traced call: almost nothing but calls, four deep.
// usage: calls [ROUNDS]   Each round makes exactly 8 calls, none of them to a leaf-shaped function.
#include <stdio.h>
#include <stdlib.h>

#define KEEP __attribute__((noinline))

static volatile unsigned sink;

// The branch is never taken; it keeps a tool from treating these as leaves too short to time.
#define TOUCH(x)                 \
  do {                           \
    if (sink == 0xffffffffu) {   \
      abort();                   \
    }                            \
    sink = (x) & 0xffffu;        \
  } while (0)

KEEP void fourth(unsigned x) { TOUCH(x); }
KEEP void third(unsigned x) { fourth(x); fourth(x + 1); TOUCH(x); }
KEEP void second(unsigned x) { third(x); third(x + 2); TOUCH(x); }
KEEP void first(unsigned x) { second(x); TOUCH(x); }

int main(int argc, char** argv) {
  unsigned long rounds = argc > 1 ? strtoul(argv[1], NULL, 10) : 2500000;
  for (unsigned long i = 0; i < rounds; i++) first((unsigned)i);
  printf("%lu calls\n", rounds * 8);
  return 0;
}
