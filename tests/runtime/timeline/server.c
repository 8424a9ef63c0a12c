// SPDX-License-Identifier: Apache-2.0
// usage: server THREADS REQUESTS [kill]
// The first three requests of each thread sleep for 30 ms and take 30,000 steps, which fills more
// than one buffer. Others take a few. A request's label is its number of steps.
#include <callspan/callspan.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int requests;

void step(void) {}
void stall(void) { usleep(30000); }
void die(void) { raise(SIGKILL); }

void serve(int number) {
  const int steps = number < 0 ? 7 : number < 3 ? 30000 : number % 5;
  char label[16];
  snprintf(label, sizeof(label), "%d", steps);
  callspan_label_session(label);
  for (int i = 0; i < steps; ++i) step();
  if (number < 0) die();
  if (number < 3) stall();
}

void* work(void* argument) {
  for (int number = 0; number < requests; ++number) serve(number);
  return argument;
}

int main(int argc, char** argv) {
  pthread_t threads[64];
  const int count = atoi(argv[1]);
  requests = atoi(argv[2]);
  for (int i = 0; i < count; ++i) pthread_create(&threads[i], NULL, work, NULL);
  for (int i = 0; i < count; ++i) pthread_join(threads[i], NULL);
  if (argc > 3) serve(-1);
}
