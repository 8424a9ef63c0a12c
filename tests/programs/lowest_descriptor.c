// SPDX-License-Identifier: Apache-2.0
// Relies on getting the lowest free descriptor, while another thread makes calls.
// calls: worker 1
// flags: -pthread
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

#include "support/hazard.h"

static atomic_int done;

TRACED void leaf(void) { EFFECT(); }

TRACED void* worker(void* argument) {
  while (!done) {
    leaf();
    usleep(1000);
  }
  return argument;
}

int main(void) {
  pthread_t thread;
  const int lowest = dup(2);
  close(lowest);
  CHECK(pthread_create(&thread, NULL, worker, NULL) == 0);
  for (const clock_t end = clock() + CLOCKS_PER_SEC / 10; clock() < end;) {
    CHECK(dup(2) == lowest && close(lowest) == 0);
  }
  done = 1;
  return pthread_join(thread, NULL);
}
