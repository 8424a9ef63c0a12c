// SPDX-License-Identifier: Apache-2.0
// Hangs in the way that its argument names. It prints "ready" once all its threads are stuck.
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define CALL __attribute__((noinline))

static pthread_mutex_t held = PTHREAD_MUTEX_INITIALIZER;
static volatile int arrived;
static volatile long spins;

CALL void nap(void) { usleep(20000); }

CALL void take(int really) {
  if (!really) return;
  arrived = 1;
  pthread_mutex_lock(&held);
}

CALL void* transfer(void* unused) {
  pthread_setname_np(pthread_self(), "blocked");
  take(0);
  nap();
  take(1);
  return unused;
}

// Has used 200 ms of CPU time when it says so.
CALL void spin(void) {
  for (struct timespec used = {0, 0}; used.tv_sec == 0 && used.tv_nsec < 220000000;) {
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  }
  printf("%d ready\n", getpid());
  fflush(stdout);
  for (;;) ++spins;
}

CALL void deadlock(void) {
  pthread_t thread;
  pthread_mutex_lock(&held);
  pthread_create(&thread, 0, transfer, 0);
  while (!arrived) usleep(1000);
  spin();
}

static pthread_mutex_t* on_heap;

CALL void* cross(void* unused) {
  pthread_mutex_lock(on_heap);
  return transfer(unused);
}

CALL void cycle(void) {
  pthread_t thread;
  on_heap = malloc(sizeof(*on_heap));
  pthread_mutex_init(on_heap, 0);
  pthread_mutex_lock(&held);
  pthread_create(&thread, 0, cross, 0);
  while (!arrived) usleep(1000);
  pthread_setname_np(pthread_self(), "first");
  puts("ready");
  fflush(stdout);
  pthread_mutex_lock(on_heap);
}

CALL void await_events(int milliseconds) {
  const int events = epoll_create1(0);
  puts("ready");
  fflush(stdout);
  for (struct epoll_event event;;) {
    if (epoll_wait(events, &event, 1, milliseconds) < 0) _exit(errno);
    for (int i = 0; i < 100000; ++i) ++spins;
  }
}

CALL void leave(const char* how, char* self) {
  usleep(200000);
  if (strcmp(how, "exec-self") == 0) execl(self, self, "return", NULL);
  if (strcmp(how, "exec") == 0) execlp("sleep", "sleep", "0.3", NULL);
  if (strcmp(how, "crash") == 0) raise(SIGKILL);
  _exit(0);
}

int main(int argc, char** argv) {
  const char* how = argv[argc - 1];
  if (argc > 2 && fork() != 0) {
    wait(NULL);
    usleep(300000);
    return 0;
  }
  if (strcmp(how, "return") == 0) return usleep(300000);
  if (strcmp(how, "deadlock") == 0) deadlock();
  if (strcmp(how, "cycle") == 0) cycle();
  if (strcmp(how, "idle") == 0) await_events(-1);
  if (strcmp(how, "busy") == 0) await_events(1);
  leave(how, argv[0]);
}
