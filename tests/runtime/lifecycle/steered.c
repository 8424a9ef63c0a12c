// SPDX-License-Identifier: Apache-2.0
// Prints "at N", and stays idle deep in its calls until the file N exists; then calls `tick`
// 10^(N-1) times. With an argument, a second thread serves requests without a rest.
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

void tick(void) {}
void step(void) {}

void serve(unsigned number) {
  for (unsigned i = 0; i < 1000 + number % 7 * 500; ++i) step();
}

void* work(void* argument) {
  for (unsigned number = 0;; ++number) {
    serve(number);
    if (number == 50) dprintf(1, "serving\n");
  }
  return argument;
}

void idle(int stage) {
  const char name[] = {(char)('0' + stage), '\0'};
  dprintf(1, "at %s\n", name);
  while (access(name, F_OK) != 0) usleep(2000);
}

void run_stage(int stage, int ticks) {
  idle(stage);
  for (int i = 0; i < ticks; ++i) tick();
}

int main(int argc, char** argv) {
  pthread_t thread;
  if (argc > 1) pthread_create(&thread, NULL, work, argv);
  for (int stage = 1, ticks = 1; stage <= 4; ++stage, ticks *= 10) run_stage(stage, ticks);
}
