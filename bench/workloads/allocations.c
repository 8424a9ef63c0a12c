// SPDX-License-Identifier: Apache-2.0
// Does little but allocate, ten calls deep. usage: allocations [COUNT]
#include <stdlib.h>

static void* volatile block;

__attribute__((noinline)) static void descend(int depth, long count) {
  if (depth > 1) {
    descend(depth - 1, count);
  } else {
    for (long i = 0; i < count; i++) free(block = malloc(16 + i % 64));
  }
  block = NULL;
}

int main(int argc, char** argv) { descend(10, argc > 1 ? atol(argv[1]) : 1000000); }
