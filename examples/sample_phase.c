// SPDX-License-Identifier: Apache-2.0
// Samples one phase of itself, and prints the hottest lines of that phase.
//
//   callspan cc -O2 -g sample_phase.c -o sample_phase && ./sample_phase
#include <callspan/callspan.h>
#include <stdio.h>

enum { kCount = 200000 };
static unsigned numbers[kCount];

__attribute__((noinline)) static void make_numbers(void) {
  unsigned state = 1;
  for (int i = 0; i < kCount; ++i) {
    state = state * 1664525 + 1013904223;
    numbers[i] = (state >> 4) | 3;
  }
}

__attribute__((noinline)) static int count_primes(void) {
  int primes = 0;
  for (int i = 0; i < kCount; ++i) {
    unsigned divisor = 3;
    while (divisor * divisor <= numbers[i] && numbers[i] % divisor != 0) divisor += 2;
    primes += divisor * divisor > numbers[i];
  }
  return primes;
}

int main(void) {
  make_numbers();

  callspan_configure((const char*[]){"CALLSPAN_MODE=sample", NULL});
  callspan_start();
  const int primes = count_primes();
  callspan_stop();

  printf("%d primes\n", primes);
  return callspan_print((const char*[]){"lines", "--limit=3", NULL});
}
