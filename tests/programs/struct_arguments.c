// SPDX-License-Identifier: Apache-2.0
// Passes and returns structs in integer registers, SSE registers, both and memory, and many integers.
// calls: int_pair 5000
// calls: float_quad 5000
// calls: mixed 5000
// calls: large 5000
// calls: many 5000
// path: main;large 5000
// path: main;many 5000
#include <stdio.h>
#include <unistd.h>

#include "support/hazard.h"

typedef struct { long a, b; } Pair;
typedef struct { float a, b, c, d; } Quad;
typedef struct { double real; long whole; } Mixed;
typedef struct { long v[9]; } Large;

TRACED Pair int_pair(Pair p) { EFFECT(); return (Pair){p.b, p.a}; }
TRACED Quad float_quad(Quad q) { EFFECT(); return (Quad){q.d, q.c, q.b, q.a}; }
TRACED Mixed mixed(Mixed m) { EFFECT(); return (Mixed){m.real * 2, m.whole + 1}; }
TRACED Large large(Large l) { EFFECT(); l.v[0] += l.v[8]; return l; }

TRACED __int128 many(long a, long b, long c, long d, long e, long f, long g, long h) {
  EFFECT();
  return (__int128)(a + 2 * b + 3 * c + 4 * d) << 64 | (5 * e + 6 * f + 7 * g + 8 * h);
}

int main(void) {
  for (long i = 0; i < 5000; i++) {
    Pair p = int_pair((Pair){i, ~i});
    CHECK(p.a == ~i && p.b == i);
    Quad q = float_quad((Quad){i, 2, 3, 4});
    CHECK(q.a == 4 && q.b == 3 && q.c == 2 && q.d == i);
    Mixed m = mixed((Mixed){i + 0.5, i});
    CHECK(m.real == 2 * i + 1 && m.whole == i + 1);
    Large l = large((Large){{i, 1, 2, 3, 4, 5, 6, 7, 8}});
    CHECK(l.v[0] == i + 8 && l.v[4] == 4 && l.v[8] == 8);
    CHECK(many(i, 2, 3, 4, 5, 6, 7, 8) == ((__int128)(i + 29) << 64 | 174));
  }
  return 0;
}
