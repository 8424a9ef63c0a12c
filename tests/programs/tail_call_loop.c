// SPDX-License-Identifier: Apache-2.0
// Relies on sibling calls, of each shape of result, to loop 20,000 times on a small stack.
// calls: nothing_ping 10000
// calls: nothing_pong 10000
// calls: real_ping 10000
// calls: real_pong 10000
// calls: yielding_ping 10000
// calls: yielding_pong 10000
// calls: dispatch 20000
// calls: after 3
// path: worker;after 3
// flags: -O2 -pthread
#include <pthread.h>
#include <ucontext.h>

#include "support/hazard.h"

static volatile long total;

TRACED void nothing_pong(int left);
TRACED void nothing_ping(int left) { total++; nothing_pong(left); }
TRACED void nothing_pong(int left) {
  if (left > 1) {
    nothing_ping(left - 1);
  }
}

TRACED double real_pong(int left, double sum);
TRACED double real_ping(int left, double sum) { EFFECT(); return real_pong(left, sum + 1); }
TRACED double real_pong(int left, double sum) { return left == 1 ? sum : real_ping(left - 1, sum); }

// These have a token even while they are not recorded.
static ucontext_t* volatile other;
TRACED void yielding_pong(int left);
TRACED void yielding_ping(int left) {
  if (other != NULL) swapcontext(other, other);
  yielding_pong(left);
}
TRACED void yielding_pong(int left) {
  if (other != NULL) swapcontext(other, other);
  if (left > 1) yielding_ping(left - 1);
}

static long (*volatile next)(long, long, long, long, long, long);
TRACED long dispatch(long left, long a, long b, long c, long d, long e) {
  if (left == 1) return a + 10 * b + 100 * c + 1000 * d + 10000 * e;
  return next(left - 1, b, c, d, e, a);
}

TRACED void after(int ok) { CHECK(ok); EFFECT(); }

TRACED void* worker(void* argument) {
  nothing_ping(10000);
  after(total == 10000);
  after(real_ping(10000, 0.5) == 10000.5);
  yielding_ping(10000);
  next = dispatch;
  after(dispatch(20000, 1, 2, 3, 4, 5) == 43215);
  EFFECT();
  return argument;
}

int main(void) {
  pthread_attr_t small;
  pthread_t thread;
  CHECK(pthread_attr_init(&small) == 0 && pthread_attr_setstacksize(&small, 128 << 10) == 0);
  CHECK(pthread_create(&thread, &small, worker, NULL) == 0 && pthread_join(thread, NULL) == 0);
  return 0;
}
