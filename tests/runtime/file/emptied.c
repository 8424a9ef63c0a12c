// SPDX-License-Identifier: Apache-2.0
// Empties its own recording while threads and a forked child are making calls.
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define KEPT __attribute__((noinline))

static atomic_int rounds;
static atomic_int stop;

static unsigned left(unsigned bits, int depth);
static unsigned right(unsigned bits, int depth);

static inline unsigned either(unsigned bits, int depth) {
  return depth == 0 ? bits : (bits & 1 ? left : right)(bits >> 1, depth - 1);
}
KEPT static unsigned left(unsigned bits, int depth) { return either(bits, depth) * 3 + 1; }
KEPT static unsigned right(unsigned bits, int depth) { return either(bits, depth) * 5 + 2; }

KEPT static void request(unsigned number) {
  volatile unsigned result = left(number * 2654435761U, 12);
  (void)result;
}

KEPT static void* work(void* unused) {
  while (!stop) request(rounds++);
  return unused;
}

KEPT static void serve(int count) {
  for (const int end = rounds + count; rounds < end;) request(rounds++);
}

// A bus error of the program's own.
static int touch_past_the_end(void) {
  return *(volatile char*)mmap(NULL, 1, PROT_READ, MAP_SHARED, fileno(tmpfile()), 0);
}

int main(int argc, char** argv) {
  (void)argc;
  int emptied[2];
  if (pipe(emptied) != 0) return 2;
  const pid_t child = fork();
  if (child == 0) {
    char byte;
    if (read(emptied[0], &byte, 1) != 1) _exit(2);
    serve(100);
    _exit(0);
  }
  pthread_t threads[3];
  for (int i = 0; i < 2; ++i) pthread_create(&threads[i], NULL, work, NULL);
  serve(atoi(argv[1]));
  if (truncate(getenv("CALLSPAN_OUT"), 0) != 0 || write(emptied[1], "", 1) != 1) return 2;
  pthread_create(&threads[2], NULL, work, NULL);
  serve(20000);
  stop = 1;
  for (int i = 0; i < 3; ++i) pthread_join(threads[i], NULL);
  int status;
  if (waitpid(child, &status, 0) != child || status != 0) return 3;
  puts("done");
  fflush(stdout);
  if (strcmp(argv[2], "fault") == 0) return touch_past_the_end();
  if (strcmp(argv[2], "raise") == 0) raise(SIGBUS);
  return 0;
}
