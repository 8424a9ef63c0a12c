// SPDX-License-Identifier: Apache-2.0
// Forks four children that return through inherited frames, without the earlier calls counting twice.
// calls: before 50
// calls: spawn 4
// calls: child_work 400
// calls: parent_work 4
// path: main;before 50
// path: main;spawn;child_work 400
// path: main;parent_work 4
// needs: fork
#include <errno.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/hazard.h"

TRACED void before(void) { EFFECT(); }
TRACED int child_work(int x) { EFFECT(); return x + 1; }

TRACED void parent_work(pid_t child) {
  int status;
  CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 100);
}

TRACED pid_t spawn(int *result) {
  pid_t child = fork();
  CHECK(child >= 0);
  if (child == 0)
    for (int i = 0; i < 100; i++) *result = child_work(*result);
  return child;
}

int main(void) {
  for (int i = 0; i < 50; i++) before();
  for (int i = 0; i < 4; i++) {
    int result = 0;
    pid_t child = spawn(&result);
    if (child == 0) return result;
    parent_work(child);
  }
  CHECK(wait(NULL) == -1 && errno == ECHILD);
  return 0;
}
