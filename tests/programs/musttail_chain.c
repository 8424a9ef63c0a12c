// SPDX-License-Identifier: Apache-2.0
// Chains 60,000 tail calls, which must run in constant stack where the compiler has musttail.
// calls: driver 1
// calls: ping 30000
// calls: pong 30000
// calls: after 1
// path: main;driver;after 1
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

#include "support/hazard.h"

#ifdef __clang__
#define MUSTTAIL __attribute__((musttail))
#define STACK_BUDGET 4096
#else
#define MUSTTAIL
#define STACK_BUDGET UINTPTR_MAX
#endif

static uintptr_t top, bottom;
TRACED long pong(long left, long sum);

TRACED long ping(long left, long sum) {
  EFFECT();
  MUSTTAIL return pong(left, sum + 1);
}

TRACED long pong(long left, long sum) {
  bottom = (uintptr_t)__builtin_frame_address(0);
  if (left == 1) return sum + 2;
  MUSTTAIL return ping(left - 1, sum + 2);
}

TRACED void after(long sum) { CHECK(sum == 90000); EFFECT(); }

TRACED void driver(void) {
  top = (uintptr_t)__builtin_frame_address(0);
  after(ping(30000, 0));
  EFFECT();
}

int main(void) {
  driver();
  CHECK(top - bottom < STACK_BUDGET);
  return 0;
}
