// SPDX-License-Identifier: Apache-2.0
// Goes on after a failed exec, spawns itself and a shell, then executes itself from a second thread.
// calls: main 3
// calls: leaf 40
// calls: replace 1
// path: main;failing;leaf 10
// path: main;leaf 30
// flags: -pthread
// exit: 5
// needs: native
#include <pthread.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "support/hazard.h"

extern char** environ;
static char* again[] = {"/proc/self/exe", "again", NULL};

TRACED void leaf(void) { EFFECT(); }
TRACED void* replace(void* argument) { execv(again[0], again); return argument; }

TRACED void failing(void) {
  CHECK(execl("./absent", "absent", (char*)NULL) == -1);
  for (int i = 0; i < 10; i++) leaf();
  EFFECT();
}

int main(int argc, char** argv) {
  pid_t child;
  pthread_t thread;
  int status;
  for (int i = 0; i < 10; i++) leaf();
  if (argc > 1) return 5;
  failing();
  CHECK(posix_spawn(&child, again[0], NULL, NULL, again, environ) == 0);
  CHECK(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == 5);
  CHECK(WEXITSTATUS(system("exit 4")) == 4);
  CHECK(pthread_create(&thread, NULL, replace, NULL) == 0);
  pthread_join(thread, NULL);
  return 1;
}
