// SPDX-License-Identifier: Apache-2.0
// Calls a variadic function with integers and doubles, which needs the vector count in %al intact.
// calls: total 10000
// calls: total_list 10000
// path: main;total;total_list 10000
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "support/hazard.h"

TRACED double total_list(int pairs, va_list args) {
  double sum = 0;
  for (int i = 0; i < pairs; i++) {
    long weight = va_arg(args, long);
    sum += weight * va_arg(args, double);
  }
  EFFECT();
  return sum;
}

TRACED double total(int pairs, ...) {
  va_list args;
  va_start(args, pairs);
  double sum = total_list(pairs, args);
  va_end(args);
  EFFECT();
  return sum;
}

int main(void) {
  for (long i = 0; i < 5000; i++) {
    CHECK(total(1, 2L, i + 0.5) == 2 * i + 1);
    CHECK(total(10, i, 1.0, 1L, 2.0, 1L, 3.0, 1L, 4.0, 1L, 5.0, 1L, 6.0, 1L, 7.0, 1L, 8.0,
                1L, 9.0, 2L, 0.25) == i + 44.5);
  }
  return 0;
}
