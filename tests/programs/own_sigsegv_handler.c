// SPDX-License-Identifier: Apache-2.0
// Uses its own SIGSEGV handler as a write barrier that unprotects the page and resumes the store.
// calls: store 100
// calls: on_fault 100
// calls: unprotect 100
// path: main;store;on_fault;unprotect 100
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/hazard.h"

static volatile int *page;
static volatile sig_atomic_t faults;

TRACED void unprotect(void) {
  CHECK(mprotect((void *)page, 4096, PROT_READ | PROT_WRITE) == 0);
  faults++;
}

TRACED void on_fault(int sig, siginfo_t *info, void *context) {
  CHECK(sig == SIGSEGV && context && info->si_addr == (void *)&page[faults]);
  unprotect();
  EFFECT();
}

TRACED void store(int i) { page[i] = i + 1; EFFECT(); }

int main(void) {
  struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
  page = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(page != MAP_FAILED && sigaction(SIGSEGV, &action, NULL) == 0);
  for (int i = 0; i < 100; i++) {
    CHECK(mprotect((void *)page, 4096, PROT_NONE) == 0);
    store(i);
    CHECK(page[i] == i + 1 && faults == i + 1);
  }
  return 0;
}
