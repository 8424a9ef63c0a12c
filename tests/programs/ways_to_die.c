// SPDX-License-Identifier: Apache-2.0
// Ends one child in each way that a process can end, two calls deep, after a hundred calls.
// calls: die 12
// calls: work 1200
// path: main;live;work 1200
// path: main;live;die 12
// flags: -pthread
// needs: fork
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "support/hazard.h"

#ifdef __x86_64__
enum { kTrapSignal = SIGILL };
#else
enum { kTrapSignal = SIGTRAP };
#endif

// An exit status, or minus a signal.
static const int kEnds[] = {3, 3, 3, 3, 3, 3, -SIGTERM, -SIGSEGV, -SIGBUS, -kTrapSignal, -SIGPIPE, -SIGKILL};
static int* volatile nowhere;

TRACED void work(void) { EFFECT(); }
TRACED void exit_in_handler(int signal) { exit(3); }
TRACED void* exit_in_thread(void* argument) { exit(3); }
TRACED void* kill_from_thread(void* argument) { kill(getpid(), SIGKILL); return argument; }

TRACED void die(int way) {
  pthread_t thread;
  int ends[2];
  switch (way) {
    case 0: _exit(3);
    case 1: quick_exit(3);
    case 2: syscall(SYS_exit_group, 3); break;
    case 3: signal(SIGUSR1, exit_in_handler); raise(SIGUSR1); break;
    case 4: pthread_create(&thread, NULL, exit_in_thread, NULL); break;
    case 5: exit(3);
    case 6: raise(SIGTERM); break;
    case 7: *nowhere = 1; break;
    case 8: *(volatile char*)mmap(NULL, 1, PROT_WRITE, MAP_SHARED, memfd_create("", 0), 0) = 1; break;
    case 9: __builtin_trap();
    case 10: signal(SIGPIPE, SIG_DFL); CHECK(pipe(ends) || close(ends[0]) || write(ends[1], "", 1)); break;
    case 11: pthread_create(&thread, NULL, kill_from_thread, NULL); break;
  }
  for (;;) pause();
}

TRACED void live(int way) {
  for (int i = 0; i < 100; i++) work();
  die(way);
}

int main(void) {
  for (int way = 0; way < 12; way++) {
    int status;
    if (fork() == 0) live(way);
    CHECK(wait(&status) > 0);
    CHECK((WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status)) == kEnds[way]);
  }
  return 0;
}
