// SPDX-License-Identifier: Apache-2.0
// Uses up every descriptor that it may have, then starts threads that make calls.
// calls: worker 4
// calls: leaf 40000
// path: worker;leaf 40000
// flags: -pthread
#include <pthread.h>
#include <sys/resource.h>

#include "support/hazard.h"

TRACED void leaf(void) { EFFECT(); }

TRACED void* worker(void* argument) {
  for (int i = 0; i < 10000; i++) leaf();
  return argument;
}

int main(void) {
  const struct rlimit limit = {16, 16};
  pthread_t threads[4];
  CHECK(setrlimit(RLIMIT_NOFILE, &limit) == 0);
  while (dup(2) >= 0) continue;
  for (int i = 0; i < 4; i++) CHECK(pthread_create(&threads[i], NULL, worker, NULL) == 0);
  for (int i = 0; i < 4; i++) CHECK(pthread_join(threads[i], NULL) == 0);
  return 0;
}
