// SPDX-License-Identifier: Apache-2.0
// Closes every descriptor above 2, reuses the numbers for a file that must stay empty, and changes directory.
// calls: work 51000
// calls: isolate 1
// path: main;work 51000
// path: main;isolate 1
#define _GNU_SOURCE
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/hazard.h"

TRACED int work(int x) { EFFECT(); return x + 1; }

TRACED void isolate(void) {
  for (int fd = 3; fd < 2048; fd++) close(fd);
  CHECK(memfd_create("canary", 0) == 3);
  for (int fd = 4; fd < 64; fd++) CHECK(dup(3) == fd);
  CHECK(chdir("/proc") == 0);
}

int main(void) {
  struct stat canary;
  int x = 0;
  for (int i = 0; i < 1000; i++) x = work(x);
  isolate();
  for (int i = 0; i < 50000; i++) x = work(x);
  CHECK(x == 51000);
  CHECK(fstat(3, &canary) == 0 && canary.st_size == 0);
  return 0;
}
