// SPDX-License-Identifier: Apache-2.0
// Small jobs for the recording tests and bench/limits.sh.
// usage: scenarios NAME [NUMBER]
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "runtime/frontends/pass/layout.h"

#define TRACED __attribute__((noinline))
#define UNTRACED __attribute__((no_instrument_function))
#define EFFECT() __asm__ volatile("" : : "i"(__LINE__) : "memory")

static UNTRACED long long ReadNs(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static UNTRACED void Burn(long microseconds) {
  const long long end = ReadNs(CLOCK_THREAD_CPUTIME_ID) + microseconds * 1000LL;
  while (ReadNs(CLOCK_THREAD_CPUTIME_ID) < end) {
    for (int i = 0; i < 2000; ++i) EFFECT();
  }
}

TRACED void leaf(void) { EFFECT(); }
TRACED void busy(long microseconds) { Burn(microseconds); EFFECT(); }
TRACED void nap(void) { usleep(500); EFFECT(); }
TRACED void inner(void) { busy(5000); leaf(); EFFECT(); }
TRACED void middle(void) { Burn(5000); inner(); EFFECT(); }
TRACED void outer(void) { middle(); leaf(); EFFECT(); }

TRACED void work_sleep_work(long microseconds) {
  Burn(microseconds);
  usleep(microseconds);
  Burn(microseconds);
  EFFECT();
}

TRACED void many_naps(long count) {
  for (long i = 0; i < count; ++i) nap();
  EFFECT();
}

// Prints the wall and CPU time of the call, as the kernel's clocks give them.
static UNTRACED void Measure(void (*call)(long), long argument) {
  leaf();
  const long long wall = ReadNs(CLOCK_MONOTONIC), cpu = ReadNs(CLOCK_THREAD_CPUTIME_ID);
  call(argument);
  const long long cpu_end = ReadNs(CLOCK_THREAD_CPUTIME_ID);
  printf("%lld %lld\n", ReadNs(CLOCK_MONOTONIC) - wall, cpu_end - cpu);
}

TRACED void leaves(long count) {
  for (long i = 0; i < count; ++i) leaf();
  EFFECT();
}

TRACED void finale(void) { leaf(); EFFECT(); }

TRACED void recurse(long depth) {
  if (depth > 1) recurse(depth - 1);
  EFFECT();
}

// 2^depth - 1 calls, each on a path of its own.
void right(long depth);
TRACED void left(long depth) {
  if (depth > 1) left(depth - 1), right(depth - 1);
  EFFECT();
}
TRACED void right(long depth) {
  if (depth > 1) left(depth - 1), right(depth - 1);
  EFFECT();
}

TRACED void* short_thread(void* unused) { leaf(); return unused; }
TRACED void* deep_thread(void* depth) { recurse((long)depth); EFFECT(); return NULL; }
TRACED void* endless_thread(void* started) {
  Burn(20000);
  __atomic_store_n((int*)started, 1, __ATOMIC_SEQ_CST);
  for (;;) pause();
}

static UNTRACED void RunThread(void* (*body)(void*), void* argument, size_t stack_size) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_size);
  pthread_t thread;
  if (pthread_create(&thread, &attributes, body, argument) != 0) exit(3);
  pthread_join(thread, NULL);
}

// No test can set the processor's counter, but moving the time of the thread's last event looks
// the same to the runtime.
static UNTRACED void JumpClock(long long ticks) {
  extern intptr_t __callspan_live_page[] __attribute__((visibility("hidden")));
  char* variables = (char*)__builtin_thread_pointer() + __callspan_live_page[0] - LOCAL_TALLIES;
  *(volatile long long*)(variables + LOCAL_LAST) -= ticks;
}
TRACED void jumping(long long ticks) { leaf(); JumpClock(ticks); leaf(); EFFECT(); }

TRACED void late_leaf(void) { EFFECT(); }
TRACED void phases(long count) {
  for (long i = 0; i < count; ++i) leaf();
  for (int i = 0; i < 100; ++i) busy(200);
  for (long i = 0; i < count; ++i) late_leaf();
  EFFECT();
}

int main(int argc, char** argv) {
  const char* name = argv[1];
  const long number = argc > 2 ? atol(argv[2]) : 0;
#define SCENARIO(wanted) if (strcmp(name, wanted) == 0)
  SCENARIO("nested") outer();
  SCENARIO("work_sleep_work") Measure(work_sleep_work, number);
  SCENARIO("naps") Measure(many_naps, number);
  SCENARIO("leaves") leaves(number), busy(3000), finale();
  SCENARIO("paths") left(number);
  SCENARIO("jump") jumping(number), finale();
  SCENARIO("phases") phases(number);
  SCENARIO("recursion") RunThread(deep_thread, (void*)number, (1 << 20) + number * 64);
  SCENARIO("threads") for (long i = 0; i < number; ++i) RunThread(short_thread, NULL, 1 << 16);
  SCENARIO("blocked_at_exit") {
    static int started;
    pthread_t thread;
    pthread_create(&thread, NULL, endless_thread, &started);
    while (!__atomic_load_n(&started, __ATOMIC_SEQ_CST)) usleep(1000);
    usleep(50000);
  }
  SCENARIO("killed") leaves(number), raise(SIGKILL);
  SCENARIO("wait") {
    puts("ready");
    fflush(stdout);
    pause();
  }
  SCENARIO("fork") {
    if (fork() == 0) leaves(number), exit(0);
    wait(NULL);
  }
  SCENARIO("file_limit") {
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){number, number});
    leaves(1000000), finale();
  }
  SCENARIO("steal_descriptors") {
    const int own = open("own.txt", O_WRONLY | O_CREAT, 0600);
    for (int descriptor = own + 1; descriptor < 1024; ++descriptor) {
      if (fcntl(descriptor, F_GETFD) >= 0) dup2(own, descriptor);
    }
    leaves(number);
  }
  SCENARIO("reload") for (long i = 0; i < number; ++i) {
    void* plugin = dlopen("./plugin.so", RTLD_NOW);
    if (plugin == NULL) return 4;
    ((void (*)(void))dlsym(plugin, "in_plugin"))();
    dlclose(plugin);
  }
  if (strcmp(name, "naps") != 0 && strcmp(name, "work_sleep_work") != 0) puts("done");
  return 0;
}
