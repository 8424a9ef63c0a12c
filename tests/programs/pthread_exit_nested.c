// SPDX-License-Identifier: Apache-2.0
// Ends threads with pthread_exit from nested calls, the main thread included while another runs on.
// calls: worker 20
// calls: middle 20
// calls: quit 21
// calls: cleanup 20
// calls: survivor 1
// calls: late 100
// path: worker;middle;quit 20
// path: worker;cleanup 20
// path: main;quit 1
// path: survivor;late 100
// flags: -pthread
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "support/hazard.h"

static pthread_t main_thread;
static int cleanups;

TRACED void cleanup(void *arg) { ++*(int *)arg; EFFECT(); }
TRACED void quit(void *result) { EFFECT(); pthread_exit(result); }
TRACED void middle(void *result) { quit(result); EFFECT(); }
TRACED int late(int x) { EFFECT(); return x + 1; }

TRACED void *worker(void *arg) {
  pthread_cleanup_push(cleanup, &cleanups);
  middle(arg);
  pthread_cleanup_pop(0);
  return NULL;
}

TRACED void *survivor(void *arg) {
  int x = 0;
  CHECK(pthread_join(main_thread, NULL) == 0);
  for (int i = 0; i < 100; i++) x = late(x);
  CHECK(x == 100);
  return arg;
}

int main(void) {
  pthread_t thread;
  void *result;
  for (long i = 1; i <= 20; i++) {
    CHECK(pthread_create(&thread, NULL, worker, (void *)i) == 0);
    CHECK(pthread_join(thread, &result) == 0 && (long)result == i && cleanups == i);
  }
  main_thread = pthread_self();
  CHECK(pthread_create(&thread, NULL, survivor, NULL) == 0);
  quit(NULL);
}
