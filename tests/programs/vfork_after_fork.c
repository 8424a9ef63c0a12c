// SPDX-License-Identifier: Apache-2.0
// A forked child's first call is made by its child of vfork. Its own threads make calls later.
// calls: worker 1
// calls: leaf 100
// path: worker;leaf 100
// flags: -pthread
// needs: native
#include <pthread.h>
#include <sys/wait.h>

#include "support/hazard.h"

TRACED void prepare(void) { EFFECT(); }
TRACED void leaf(void) { EFFECT(); }

TRACED void* worker(void* argument) {
  for (int i = 0; i < 100; i++) leaf();
  return argument;
}

int main(void) {
  if (fork() == 0) {
    if (vfork() == 0) {
      prepare();
      _exit(0);
    }
    pthread_t thread;
    CHECK(wait(NULL) > 0 && pthread_create(&thread, NULL, worker, NULL) == 0);
    _exit(pthread_join(thread, NULL));
  }
  int status = 1;
  CHECK(wait(&status) > 0 && status == 0);
  return 0;
}
