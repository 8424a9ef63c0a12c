// SPDX-License-Identifier: Apache-2.0
// Keeps 64 threads alive at once, all calling the same functions and yielding in mid-call.
// calls: worker 64
// calls: step 128000
// calls: leaf 128000
// path: worker;step;leaf 128000
// flags: -pthread
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

#include "support/hazard.h"

enum { THREADS = 64, STEPS = 2000 };
static pthread_barrier_t barrier;

TRACED long leaf(long x) { if (x % 500 == 0) sched_yield(); EFFECT(); return x + 1; }
TRACED long step(long x) { x = leaf(x); EFFECT(); return x; }

TRACED void *worker(void *arg) {
  long x = (long)arg;
  pthread_barrier_wait(&barrier);
  for (int i = 0; i < STEPS; i++) x = step(x);
  pthread_barrier_wait(&barrier);
  return (void *)x;
}

int main(void) {
  pthread_t threads[THREADS];
  void *result;
  CHECK(pthread_barrier_init(&barrier, NULL, THREADS) == 0);
  for (long i = 0; i < THREADS; i++)
    CHECK(pthread_create(&threads[i], NULL, worker, (void *)i) == 0);
  for (long i = 0; i < THREADS; i++)
    CHECK(pthread_join(threads[i], &result) == 0 && (long)result == i + STEPS);
  return 0;
}
