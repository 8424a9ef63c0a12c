// SPDX-License-Identifier: Apache-2.0
// Uses vfork, makes a call on the borrowed stack that never returns, and executes itself again.
// calls: spawn 5
// calls: launch 5
// calls: new_image 50
// calls: reap 5
// path: main;spawn;launch 5
// path: main;new_image 50
// path: main;spawn;reap 5
// needs: native
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/hazard.h"

TRACED int new_image(int x) { EFFECT(); return x + 1; }

TRACED void launch(void) {
  execl("/proc/self/exe", "vfork_exec", "child", (char *)NULL);
  _exit(127);
}

TRACED void reap(pid_t child) {
  int status;
  CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 10);
}

TRACED void spawn(void) {
  pid_t child = vfork();
  if (child == 0) launch();
  CHECK(child > 0);
  reap(child);
  EFFECT();
}

int main(int argc, char **argv) {
  int x = 0;
  if (argc > 1 && argv[1][0] == 'c') {
    for (int i = 0; i < 10; i++) x = new_image(x);
    EFFECT();
    return x;
  }
  for (int i = 0; i < 5; i++) spawn();
  return 0;
}
