// SPDX-License-Identifier: Apache-2.0
// Recurses 100,000 frames deep on a thread with a large stack.
// calls: worker 1
// calls: recurse 100000
// calls: bottom 1
// calls: after 1
// path: worker;recurse 1
// path: recurse;recurse 99999
// path: recurse;recurse;bottom 1
// path: worker;after 1
// flags: -pthread
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "support/hazard.h"

TRACED long bottom(void) { EFFECT(); return 0; }
TRACED void after(long sum) { CHECK(sum == 5000050000L); EFFECT(); }

TRACED long recurse(long depth) {
  long below = depth == 1 ? bottom() : recurse(depth - 1);
  EFFECT();
  return below + depth;
}

TRACED void *worker(void *arg) { after(recurse(100000)); EFFECT(); return arg; }

int main(void) {
  pthread_attr_t attr;
  pthread_t thread;
  CHECK(pthread_attr_init(&attr) == 0 && pthread_attr_setstacksize(&attr, 256 << 20) == 0);
  CHECK(pthread_create(&thread, &attr, worker, NULL) == 0);
  CHECK(pthread_join(thread, NULL) == 0);
  return 0;
}
