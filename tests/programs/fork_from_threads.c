// SPDX-License-Identifier: Apache-2.0
// Forks from a thread while others start, make calls and end; each child starts a thread too.
// calls: forker 1
// calls: fork_once 8
// calls: in_child 8
// calls: child_thread 8
// calls: leaf 16
// path: forker;fork_once;in_child;leaf 8
// path: child_thread;leaf 8
// root-starts: child_thread
// flags: -pthread
// needs: native
#include <pthread.h>
#include <sys/wait.h>

#include "support/hazard.h"

static volatile int done;

TRACED void leaf(void) { EFFECT(); }
TRACED void* churn(void* argument) { EFFECT(); return argument; }
TRACED void* child_thread(void* argument) { leaf(); EFFECT(); return argument; }

TRACED void run_thread(void* (*body)(void*)) {
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, body, NULL) == 0 && pthread_join(thread, NULL) == 0);
}

TRACED void in_child(void) { leaf(); run_thread(child_thread); _exit(7); }

TRACED void fork_once(void) {
  int status;
  const pid_t child = fork();
  if (child == 0) in_child();
  CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 7);
}

TRACED void* forker(void* argument) {
  for (int i = 0; i < 8; i++) fork_once();
  done = 1;
  return argument;
}

int main(void) {
  pthread_t thread;
  long churns = 0;
  CHECK(pthread_create(&thread, NULL, forker, NULL) == 0);
  for (; !done && churns < 200; churns++) run_thread(churn);
  CHECK(pthread_join(thread, NULL) == 0);
  EXPECT("calls", "churn", churns);
  return 0;
}
