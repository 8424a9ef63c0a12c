// SPDX-License-Identifier: Apache-2.0
// Measures the cost of recording values: nothing but calls with two integers and a result.
// usage: two_integers CALLS [string]   With `string`, the calls have a C string and an integer.
#include <stdlib.h>

static volatile long sink;

__attribute__((noinline)) long add(long a, long b) { return sink = a + b; }
__attribute__((noinline)) long find(const char* key, long b) { return sink = key[0] + b; }

int main(int argc, char** argv) {
  const long calls = atol(argv[1]);
  for (long i = 0; i < calls; i++) sink = argc > 2 ? find("user:1234", i) : add(i, i & 1023);
  return 0;
}
