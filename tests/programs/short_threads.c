// SPDX-License-Identifier: Apache-2.0
// Starts and joins 2,000 short threads, four at a time, so that stacks and thread handles are reused.
// calls: worker 2000
// calls: leaf 10000
// path: worker;leaf 10000
// flags: -pthread
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "support/hazard.h"

TRACED long leaf(long x) { EFFECT(); return x + 1; }

TRACED void *worker(void *arg) {
  long x = (long)arg;
  for (int i = 0; i < 5; i++) x = leaf(x);
  EFFECT();
  return (void *)x;
}

int main(void) {
  for (long base = 0; base < 2000; base += 4) {
    pthread_t threads[4];
    void *result;
    for (long i = 0; i < 4; i++)
      CHECK(pthread_create(&threads[i], NULL, worker, (void *)(base + i)) == 0);
    for (long i = 0; i < 4; i++)
      CHECK(pthread_join(threads[i], &result) == 0 && (long)result == base + i + 5);
  }
  return 0;
}
