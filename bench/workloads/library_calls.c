// SPDX-License-Identifier: Apache-2.0
// Measures the cost of one library call: nothing but calls of a function of libc that does nothing.
// usage: library_calls CALLS   Build it at -O0, with -fno-builtin, to keep the calls.
#include <stdlib.h>

int main(int argc, char** argv) {
  const long calls = argc > 1 ? atol(argv[1]) : 0;
  long sum = 0;
  for (long i = 0; i < calls; i++) sum += labs(i);
  return sum < 0;
}
