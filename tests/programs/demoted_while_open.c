// SPDX-License-Identifier: Apache-2.0
// A function turns hot while calls of it are open: further up the stack, in another thread, in a
// signal handler and across a fork. It then cools, and is called again.
// calls: walk 600054
// calls: handler 1
// calls: long_call 4
// calls: waiter 1
// path: main;long_call 3
// needs: fork
// flags: -pthread
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "support/hazard.h"

enum Job { kNothing, kRepeat, kWait, kSignal, kFork };
static pthread_barrier_t barrier;

TRACED void walk(int depth, enum Job job) {
  if (depth > 0) {
    walk(depth - 1, job);
  } else if (job == kRepeat) {
    for (int i = 0; i < 200000; i++) walk(0, kNothing);
  } else if (job == kWait) {
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
  } else if (job == kSignal) {
    raise(SIGUSR1);
  } else if (job == kFork) {
    int status = 0;
    if (fork() == 0) {
      walk(0, kRepeat);
      _exit(0);
    }
    CHECK(wait(&status) > 0 && status == 0);
  }
  EFFECT();
}

TRACED void handler(int number) { walk(0, kRepeat); EFFECT(); (void)number; }
TRACED void* waiter(void* argument) { walk(9, kWait); EFFECT(); return argument; }

TRACED void long_call(long microseconds) {
  for (const clock_t start = clock(); clock() - start < microseconds;) {}
  EFFECT();
}

TRACED void* cool(void* argument) { long_call(1000); EFFECT(); return argument; }

int main(void) {
  pthread_t thread;
  CHECK(pthread_barrier_init(&barrier, NULL, 2) == 0 && signal(SIGUSR1, handler) != SIG_ERR);
  CHECK(pthread_create(&thread, NULL, waiter, NULL) == 0);
  pthread_barrier_wait(&barrier);
  walk(9, kSignal);
  long_call(1000);
  pthread_barrier_wait(&barrier);
  CHECK(pthread_join(thread, NULL) == 0);
  walk(9, kFork);
  long_call(150000);
  cool(NULL);
  walk(1, kNothing);
  walk(19, kRepeat);
  long_call(1000);
  return 0;
}
