// SPDX-License-Identifier: Apache-2.0
// Measures the cost of recording values: nothing but calls with two arguments.
// usage: two_integers CALLS store|add|find
#include <stdlib.h>

static volatile long sink;

__attribute__((noinline)) void store(long a, long b) { sink = a + b; }
__attribute__((noinline)) long add(long a, long b) { return sink = a + b; }
__attribute__((noinline)) long find(const char* key, long b) { return sink = key[0] + b; }

int main(int argc, char** argv) {
  const long calls = atol(argv[1]);
  const char function = argv[2][0];
  for (long i = 0; i < calls && function == 's'; i++) store(i, i & 1023);
  for (long i = 0; i < calls && function == 'a'; i++) sink = add(i, i & 1023);
  for (long i = 0; i < calls && function == 'f'; i++) sink = find("user:1234", i);
  return 0;
}
