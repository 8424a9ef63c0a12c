// SPDX-License-Identifier: Apache-2.0
// Built twice, with NAME and FRAME_BYTES, into libraries that differ little but in their frames.
#include <stdlib.h>

static void* volatile sink;

__attribute__((noinline)) static void NAME(void) {
  volatile char frame[FRAME_BYTES];
  frame[0] = 0;
  free(sink = malloc(FRAME_BYTES));
  frame[1] = frame[0];
}

void enter_plugin(void) {
  NAME();
  sink = NULL;
}

__attribute__((constructor)) static void start_plugin(void) {
  free(sink = malloc(7));
  sink = NULL;
}
