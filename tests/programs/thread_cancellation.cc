// SPDX-License-Identifier: Apache-2.0
// Cancels threads at a cancellation point, through a destructor and a catch-all.
// calls: blocked 10
// calls: released 10
// calls: noticed 10
// path: deferred;holds;blocked 10
// path: deferred;holds;released 10
// path: deferred;noticed 10
// flags: -pthread
#include <pthread.h>
#include <sched.h>

#include "support/hazard.h"

static volatile int ready, releases;

TRACED void released() { releases = releases + 1; }
TRACED void noticed() { EFFECT(); }
TRACED void blocked() { for (ready = 1;;) pause(); }

struct Guard {
  UNTRACED ~Guard() { released(); EFFECT(); }
};

TRACED void holds() { Guard guard; blocked(); }

TRACED void* deferred(void*) {
  try {
    holds();
  } catch (...) {
    noticed();
    throw;
  }
  return nullptr;
}

TRACED void cancel(void* (*body)(void*)) {
  pthread_t thread;
  void* result;
  ready = 0;
  CHECK(pthread_create(&thread, nullptr, body, nullptr) == 0);
  while (!ready) sched_yield();
  CHECK(pthread_cancel(thread) == 0 && pthread_join(thread, &result) == 0);
  CHECK(result == PTHREAD_CANCELED);
}

int main() {
  for (int i = 0; i < 10; i++) cancel(deferred);
  CHECK(releases == 10);
}
