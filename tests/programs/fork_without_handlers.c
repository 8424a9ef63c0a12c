// SPDX-License-Identifier: Apache-2.0
// Makes children in the ways that skip atfork handlers, and by fork with handlers that make calls.
// calls: split 3
// calls: leaf 80
// calls: on_own_stack 1
// calls: at_fork 3
// path: main;split;leaf 60
// path: on_own_stack;leaf 10
// path: main;leaf 10
// flags: -pthread
// needs: native
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "support/hazard.h"

static char stack[256 << 10] __attribute__((aligned(16)));

TRACED void leaf(void) { EFFECT(); }
TRACED void at_fork(void) { EFFECT(); }
UNTRACED static pid_t raw_fork(void) { return syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0); }

TRACED void reap(pid_t child) {
  int status;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

// The child returns from a call that its parent began.
TRACED pid_t split(pid_t (*way)(void)) {
  const pid_t child = way();
  for (int i = 0; i < 10; i++) leaf();
  return child;
}

TRACED int on_own_stack(void* argument) {
  for (int i = 0; i < 10; i++) leaf();
  return argument != NULL;
}

#if !__GLIBC_PREREQ(2, 34)
#define _Fork raw_fork
#endif

int main(void) {
  pid_t (*const ways[])(void) = {_Fork, raw_fork, fork};
  CHECK(pthread_atfork(at_fork, at_fork, at_fork) == 0);
  for (int i = 0; i < 3; i++) {
    const pid_t child = split(ways[i]);
    if (child == 0) _exit(0);
    reap(child);
  }
  reap(clone(on_own_stack, stack + sizeof stack, SIGCHLD, NULL));
  for (int i = 0; i < 10; i++) leaf();
  return 0;
}
