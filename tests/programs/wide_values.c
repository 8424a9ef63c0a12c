// SPDX-License-Identifier: Apache-2.0
// Passes and returns long double, complex and 128-bit values, under a changed rounding mode.
// calls: extended 100
// calls: rotate 100
// calls: rotate_extended 100
// calls: widen 100
// calls: many_doubles 100
// flags: -lm
#include <complex.h>
#include <fenv.h>

#include "support/hazard.h"

TRACED long double extended(long double x) { EFFECT(); return x * 2; }
TRACED double complex rotate(double complex z) { EFFECT(); return z + z; }
TRACED long double complex rotate_extended(long double complex z) { EFFECT(); return z + z; }
TRACED __int128 widen(__int128 x, long y) { EFFECT(); return x * y; }

TRACED double many_doubles(double a, double b, double c, double d, double e, double f, double g,
                           double h, double i) {
  EFFECT();
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i;
}

int main(void) {
  CHECK(fesetround(FE_UPWARD) == 0 && feclearexcept(FE_ALL_EXCEPT) == 0);
  for (volatile int i = 1; i <= 100; i++) {
    CHECK(extended(i) == 2 * i);
    CHECK(rotate(i + 3.0 * I) == 2 * i + 6.0 * I);
    CHECK(rotate_extended(i + 3.0L * I) == 2 * i + 6.0L * I);
    CHECK(widen((__int128)i << 70, i) == (__int128)(i * i) << 70);
    CHECK(many_doubles(i, i, i, i, i, i, i, i, i) == 45 * i);
  }
  CHECK(fegetround() == FE_UPWARD && fetestexcept(FE_ALL_EXCEPT) == 0);
  return 0;
}
