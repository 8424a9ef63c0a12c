// SPDX-License-Identifier: Apache-2.0
// Returns from main while two detached threads are blocked and two keep making (uncounted) calls.
// calls: worker 4
// calls: counted 400
// calls: linger 4
// path: worker;counted 400
// path: worker;linger 4
// flags: -pthread
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdio.h>
#include <unistd.h>

#include "support/hazard.h"

static sem_t ready;

TRACED int counted(int x) { EFFECT(); return x + 1; }
TRACED void busy(void) { sched_yield(); EFFECT(); }

TRACED void linger(long spin) {
  sem_post(&ready);
  for (;;) {
    if (spin) busy(); else pause();
  }
}

TRACED void *worker(void *arg) {
  int x = 0;
  for (int i = 0; i < 100; i++) x = counted(x);
  CHECK(x == 100);
  linger((long)arg);
  EFFECT();
  return NULL;
}

int main(void) {
  CHECK(sem_init(&ready, 0, 0) == 0);
  for (long i = 0; i < 4; i++) {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, worker, (void *)(i & 1)) == 0);
    CHECK(pthread_detach(thread) == 0);
  }
  for (int i = 0; i < 4; i++)
    while (sem_wait(&ready) != 0) {}
  return 0;
}
