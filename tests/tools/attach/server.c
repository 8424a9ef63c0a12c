// SPDX-License-Identifier: Apache-2.0
// Obeys one-letter commands from the FIFO that argv[1] names, and answers each with a numbered line.
// It aborts if a sleep is cut short or a result is wrong.
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define UNPROBED __attribute__((no_instrument_function, noinline))
#define APART __attribute__((noinline))

int callspan_start(void) __attribute__((weak));
int callspan_is_recording(void) __attribute__((weak));
uint64_t callspan_task_begin(const char* name) __attribute__((weak));
void callspan_task_enter(uint64_t task) __attribute__((weak));
void callspan_task_leave(uint64_t task) __attribute__((weak));
void callspan_task_end(uint64_t task) __attribute__((weak));
extern uint64_t __start_callspan_functions[] __attribute__((weak));
extern uint64_t __stop_callspan_functions[] __attribute__((weak));

static volatile int sink;

APART double leaf(double x, double y) {
  sink = 0;
  return x * y;
}

APART void parse(int n) {
  for (int i = 0; i < 10; ++i) {
    if (leaf(n, 0.5) != n * 0.5) abort();
  }
}

APART void handle(int n) {
  parse(n);
  parse(n + 1);
  sink = 0;
}

// Its frames are larger than the part of a stack that the kernel copies.
APART void descend(int depth) {
  volatile char room[1024];
  room[0] = 0;
  if (depth > 0) {
    descend(depth - 1);
  } else {
    for (;;) sink = room[0];
  }
  sink = room[0];
}

APART void nap(int poller) {
  struct epoll_event event;
  const struct timespec moment = {0, 100000};
  if (poller >= 0 ? epoll_wait(poller, &event, 1, 20) != 0 : nanosleep(&moment, NULL) != 0) abort();
  sink = 0;
}

APART void* worker(void* unused) {
  for (;; nap(-1)) {
    for (int i = 0; i < 100; ++i) handle(i);
  }
  return unused;
}

APART void* tasker(void* unused) {
  for (;;) {
    const uint64_t task = callspan_task_begin("job");
    callspan_task_enter(task);
    handle(1);
    usleep(3000);
    callspan_task_leave(task);
    callspan_task_end(task);
  }
  return unused;
}

// Opened before the answer, after which a test may list the descriptors.
static int sleepers_poller;

APART void* sleeper(void* unused) {
  for (const int poller = sleepers_poller;;) nap(poller);
  return unused;
}

APART void* spinner(void* unused) {
  descend(100);
  return unused;
}

UNPROBED void* churn(void* unused) {
  for (;; usleep(500)) {
    void* library = dlopen("./plugin.so", RTLD_NOW);
    ((void (*)(void))dlsym(library, "extension"))();
    dlclose(library);
  }
  return unused;
}

UNPROBED static int start(void* (*routine)(void*), const char* name) {
  pthread_t thread;
  return pthread_create(&thread, NULL, routine, NULL) + pthread_setname_np(thread, name);
}

UNPROBED static int open_gates(void) {
  int count = 0;
  for (volatile uint64_t* word = __start_callspan_functions; word < __stop_callspan_functions;
       word += 2) {
    count += word[1] != 0;
  }
  return count;
}

UNPROBED static int descriptors(void) {
  int count = 0;
  DIR* folder = opendir("/proc/self/fd");
  while (readdir(folder) != NULL) ++count;
  closedir(folder);
  return count;
}

// The child's open gates and descriptors, as one number.
UNPROBED static int fork_child(void) {
  if (fork() == 0) {
    handle(1);
    _exit(open_gates() + descriptors());
  }
  int status = 0;
  wait(&status);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

UNPROBED static int obey(char command) {
  switch (command) {
    case 'h':
      for (int i = 0; i < 1000; ++i) handle(i);
      return 0;
    case 'w':
      return start(worker, "worker");
    case 't':
      return start(tasker, "tasker");
    case 's':
      sleepers_poller = epoll_create1(0);
      return start(sleeper, "sleeper");
    case 'd':
      return start(spinner, "spinner");
    case 'c':
      return start(churn, "churn");
    case 'l':
      ((void (*)(void))dlsym(dlopen("./plugin.so", RTLD_NOW), "extension"))();
      return 0;
    case 'g':
      return open_gates();
    case 'f':
      return fork_child();
    case 'a':
      return callspan_start();
    case 'r':
      return callspan_is_recording();
    default:
      exit(0);
  }
}

UNPROBED int main(int argc, char** argv) {
  const int commands = open(argv[argc - 1], O_RDWR);
  char command = 0;
  // Under Yama a sibling may attach only with consent.
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  puts("ready");
  for (int number = 1; fflush(stdout) == 0 && read(commands, &command, 1) == 1; ++number)
    printf("%d <%d>\n", obey(command), number);
  abort();
}
