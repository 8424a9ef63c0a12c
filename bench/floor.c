// SPDX-License-Identifier: Apache-2.0
// The least that a timed call can cost: two bare reads of the counter, CALLS times.
// usage: floor CALLS
#include <stdlib.h>

int main(int argc, char** argv) {
  const long calls = argc > 1 ? atol(argv[1]) : 0;
  for (long i = 0; i < calls; ++i) __asm__ volatile("rdtsc; rdtsc" : : : "rax", "rdx");
  return 0;
}
