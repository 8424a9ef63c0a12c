// SPDX-License-Identifier: Apache-2.0
// 60 requests, of which number 41 is slow. With an argument, signals interrupt many short calls.
#include <callspan/callspan.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

volatile long sink;
long add(long a, long b) { return a + b; }

int lookup(const char* key, int size) {
  if (size == 41) usleep(60000);
  return size % 2;
}

void handle(int kind, int number) {
  char key[32];
  snprintf(key, sizeof(key), "secret:%d", number % 20);
  callspan_label_session(number % 2 ? "odd" : "even");
  sink = lookup(key, number);
}

int descend(int left) { return left == 0 ? 0 : (sink = descend(left - 1)) + 1; }

static volatile int signals;
static void on_signal(int number) {
  for (long i = 0; i < 40; ++i) sink = add(-i << 30, -7);
  ++signals;
}

static void interrupted(void) {
  signal(SIGALRM, on_signal);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 50}, {0, 50}}, NULL);
  long calls = 0;
  for (; calls < 30000; ++calls) sink = add(calls << 20, calls);
  signal(SIGALRM, SIG_IGN);
  printf("%ld", calls + 40 * signals);
}

int main(int count, char** words) {
  if (count > 1) return interrupted(), 0;
  for (int i = 0; i < 60; ++i) handle(i % 3, i);
  descend(5);
  sink = add(1, 2);
  if (fork() == 0) return add(3, 4) != 7;
  wait(NULL);
}
