// SPDX-License-Identifier: Apache-2.0
// Shares one core with a rival process, so that it is preempted on any machine.
// usage: crowded short_sleeps | one_sleep | busy_at_exit
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <time.h>

#include "tests/programs/support/hazard.h"

static int orders[2];
static volatile int* rival_is_done;

static UNTRACED long CpuUs(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1000000 + time.tv_nsec / 1000;
}

static UNTRACED void Burn(long microseconds) {
  for (const long end = CpuUs() + microseconds; CpuUs() < end;) EFFECT();
}

static UNTRACED void StartRival(void) {
  cpu_set_t core;
  CPU_ZERO(&core);
  CPU_SET(sched_getcpu(), &core);
  CHECK(sched_setaffinity(0, sizeof(core), &core) == 0 && pipe(orders) == 0);
  rival_is_done = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (fork() != 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  close(orders[1]);
  for (long microseconds; read(orders[0], &microseconds, sizeof(long)) > 0; *rival_is_done = 1)
    Burn(microseconds);
  _exit(0);
}

static UNTRACED void OrderRival(long microseconds) {
  *rival_is_done = 0;
  CHECK(write(orders[1], &microseconds, sizeof(long)) > 0);
}

TRACED void doze(long microseconds) { usleep(microseconds); EFFECT(); }
TRACED void leaf(void) { EFFECT(); }

// A thread that yields can still run, so the kernel counts the switch as forced.
TRACED void give_way(void) {
  OrderRival(1000);
  while (!*rival_is_done) sched_yield();
}

// Once `leaf` is tallied, the rest of this call is a single gap.
TRACED void hot_loop(void) {
  for (const long end = CpuUs() + 200000; CpuUs() < end;) {
    for (int i = 0; i < 10000000; ++i) leaf();
  }
  usleep(1000);
  EFFECT();
}

TRACED void* endless_work(void* rounds) {
  for (;; ++*(volatile long*)rounds) Burn(1000);
}

int main(int argc, char** argv) {
  CHECK(argc == 2);
  StartRival();
  if (strcmp(argv[1], "short_sleeps") == 0) {
    prctl(PR_SET_TIMERSLACK, 1);
    doze(1000);
    for (int i = 0; i < 100; ++i) doze(45), give_way();
    return 0;
  }
  OrderRival(60000000);
  if (strcmp(argv[1], "one_sleep") == 0) {
    hot_loop();
    return 0;
  }
  static volatile long rounds;
  pthread_t thread;
  pthread_create(&thread, NULL, endless_work, (void*)&rounds);
  while (rounds < 50) usleep(5000);
  return 0;
}
