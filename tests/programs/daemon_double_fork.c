// SPDX-License-Identifier: Apache-2.0
// Becomes a daemon: forks twice, leaves its session and directory, and closes its descriptors.
// calls: detach 1
// calls: serve 1000
// path: main;serve 1000
// needs: fork
#include <sys/stat.h>

#include "support/hazard.h"

TRACED void serve(void) { EFFECT(); }

TRACED void detach(int keep) {
  CHECK(setsid() > 0);
  if (fork() != 0) _exit(0);
  umask(0);
  CHECK(chdir("/") == 0);
  for (int descriptor = 0; descriptor < 1024; descriptor++) {
    if (descriptor != keep) close(descriptor);
  }
}

int main(void) {
  int ends[2];
  char byte;
  CHECK(pipe(ends) == 0);
  if (fork() == 0) {
    detach(ends[1]);
    for (int i = 0; i < 1000; i++) serve();
    return write(ends[1], "", 1) != 1;
  }
  close(ends[1]);
  CHECK(read(ends[0], &byte, 1) == 1 && read(ends[0], &byte, 1) == 0);
  return 0;
}
