// SPDX-License-Identifier: Apache-2.0
// Limits its address space to 256 MiB, then starts threads and maps 128 MiB for itself.
// calls: worker 4
// calls: work 80000
// calls: reserve 1
// path: worker;work 80000
// path: main;reserve 1
// flags: -pthread
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/hazard.h"

TRACED int work(int x) { EFFECT(); return x + 1; }

TRACED void *worker(void *arg) {
  int x = 0;
  for (int i = 0; i < 20000; i++) x = work(x);
  CHECK(x == 20000);
  return arg;
}

TRACED void reserve(void) {
  CHECK(mmap(NULL, 128 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
}

int main(void) {
  struct rlimit limit = {256 << 20, 256 << 20};
  pthread_attr_t attr;
  pthread_t threads[4];
  CHECK(setrlimit(RLIMIT_AS, &limit) == 0);
  CHECK(pthread_attr_init(&attr) == 0 && pthread_attr_setstacksize(&attr, 1 << 20) == 0);
  for (int i = 0; i < 4; i++) CHECK(pthread_create(&threads[i], &attr, worker, NULL) == 0);
  for (int i = 0; i < 4; i++) CHECK(pthread_join(threads[i], NULL) == 0);
  reserve();
  return 0;
}
