// SPDX-License-Identifier: Apache-2.0
// Checks that errno survives function entry and exit, on a new thread and across many buffer flushes.
// calls: worker 2
// calls: exchange 100000
// path: worker;exchange 100000
// flags: -pthread
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "support/hazard.h"

#define ERRNO (*(volatile int *)&errno)

TRACED int exchange(int next) {
  int seen = ERRNO;
  ERRNO = next;
  return seen;
}

TRACED void *worker(void *arg) {
  for (int i = 1; i <= 50000; i++) {
    ERRNO = i;
    CHECK(exchange(i + 1000) == i);
    CHECK(ERRNO == i + 1000);
  }
  return arg;
}

int main(void) {
  pthread_t thread;
  CHECK(ERRNO == 0);
  worker(NULL);
  CHECK(pthread_create(&thread, NULL, worker, NULL) == 0 && pthread_join(thread, NULL) == 0);
  return 0;
}
