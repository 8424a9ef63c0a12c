// SPDX-License-Identifier: Apache-2.0
// Sleeps in calls that SA_RESTART does not restart while a thread burns CPU, and accepts no EINTR.
// calls: burner 1
// sampled: burner
// calls: in_nanosleep 4
// calls: in_poll 4
// calls: in_select 4
// calls: in_epoll 4
// path: main;in_nanosleep 4
// path: main;in_epoll 4
// flags: -pthread
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <time.h>
#include <unistd.h>

#include "support/hazard.h"

static int stop;

TRACED void *burner(void *arg) {
  while (!__atomic_load_n(&stop, __ATOMIC_RELAXED)) EFFECT();
  return arg;
}

TRACED void in_nanosleep(void) { CHECK(nanosleep(&(struct timespec){0, 15000000}, NULL) == 0); }
TRACED void in_poll(void) { CHECK(poll(NULL, 0, 15) == 0); }
TRACED void in_select(void) { CHECK(select(0, NULL, NULL, NULL, &(struct timeval){0, 15000}) == 0); }
TRACED void in_epoll(int fd) { CHECK(epoll_wait(fd, &(struct epoll_event){0}, 1, 15) == 0); }

int main(void) {
  struct timespec start, end;
  pthread_t thread;
  int fd = epoll_create1(0);
  CHECK(fd >= 0 && pthread_create(&thread, NULL, burner, NULL) == 0);
  clock_gettime(CLOCK_MONOTONIC, &start);
  for (int i = 0; i < 4; i++) {
    in_nanosleep();
    in_poll();
    in_select();
    in_epoll(fd);
  }
  clock_gettime(CLOCK_MONOTONIC, &end);
  CHECK((end.tv_sec - start.tv_sec) * 1000000000L + end.tv_nsec - start.tv_nsec >= 240000000);
  __atomic_store_n(&stop, 1, __ATOMIC_RELAXED);
  CHECK(pthread_join(thread, NULL) == 0);
  return 0;
}
