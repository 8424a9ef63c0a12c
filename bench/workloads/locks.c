// SPDX-License-Identifier: Apache-2.0
// Prints the nanoseconds of an uncontended lock and unlock: the least of many rounds, so that other
// work on the machine does not count.
// usage: locks mutex|read|write|new [threads]
#include <pthread.h>
#include <stdio.h>
#include <time.h>

enum { kRounds = 300, kPairs = 10000 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;

static double now_ns(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e9 + time.tv_nsec;
}

static void* nothing(void* argument) { return argument; }

static void take_pairs(char kind) {
  for (int i = 0; i < kPairs; i++) {
    if (kind == 'm') {
      pthread_mutex_lock(&mutex);
      pthread_mutex_unlock(&mutex);
    } else if (kind == 'n') {
      pthread_mutex_t short_lived = PTHREAD_MUTEX_INITIALIZER;
      pthread_mutex_lock(&short_lived);
      pthread_mutex_unlock(&short_lived);
    } else {
      (kind == 'r' ? pthread_rwlock_rdlock : pthread_rwlock_wrlock)(&rwlock);
      pthread_rwlock_unlock(&rwlock);
    }
  }
}

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  // Until a process has had a second thread, glibc's mutexes use no atomic instruction.
  pthread_t thread;
  if (argc > 2 && pthread_create(&thread, NULL, nothing, NULL) == 0) pthread_join(thread, NULL);
  double least_ns = 1e18;
  for (int round = 0; round < kRounds; round++) {
    const double start_ns = now_ns();
    take_pairs(argv[1][0]);
    const double ns = now_ns() - start_ns;
    if (ns < least_ns) least_ns = ns;
  }
  printf("%.1f\n", least_ns / kPairs);
  return 0;
}
