// SPDX-License-Identifier: Apache-2.0
// Runs threads on the smallest stacks (16 KiB on x86-64), of which the program itself uses 6 KiB, through many calls.
// calls: worker 4
// calls: hungry 4
// calls: leaf 80000
// path: worker;hungry;leaf 80000
// flags: -pthread
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "support/hazard.h"

TRACED long leaf(long x) { EFFECT(); return x + 1; }

TRACED long hungry(long x) {
  volatile char pad[6 << 10];
  for (unsigned i = 0; i < sizeof pad; i++) pad[i] = 90;
  for (int i = 0; i < 20000; i++) x = leaf(x);
  for (unsigned i = 0; i < sizeof pad; i++) x += pad[i] != 90;
  return x;
}

TRACED void *worker(void *arg) { long x = hungry((long)arg); EFFECT(); return (void *)x; }

int main(void) {
  pthread_attr_t attr;
  CHECK(pthread_attr_init(&attr) == 0 && pthread_attr_setstacksize(&attr, PTHREAD_STACK_MIN) == 0);
  for (long i = 0; i < 4; i++) {
    pthread_t thread;
    void *result;
    CHECK(pthread_create(&thread, &attr, worker, (void *)i) == 0);
    CHECK(pthread_join(thread, &result) == 0 && (long)result == i + 20000);
  }
  return 0;
}
