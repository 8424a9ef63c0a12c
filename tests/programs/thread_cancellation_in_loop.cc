// SPDX-License-Identifier: Apache-2.0
// Cancels threads asynchronously, in the middle of a loop.
// calls: spinning 10
// path: asynchronous;spinning 10
// flags: -pthread
#include <pthread.h>
#include <sched.h>

#include "support/hazard.h"

static volatile int ready;
static void (*volatile may_throw)() = nullptr;

// The C++ personality would terminate here, since the loop is in no call's range.
TRACED void spinning() {
  for (ready = 1; may_throw == nullptr;) EFFECT();
  may_throw();
  EFFECT();
}

TRACED void* asynchronous(void*) {
  pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, nullptr);
  spinning();
  EFFECT();
  return nullptr;
}

TRACED void cancel() {
  pthread_t thread;
  void* result;
  ready = 0;
  CHECK(pthread_create(&thread, nullptr, asynchronous, nullptr) == 0);
  while (!ready) sched_yield();
  CHECK(pthread_cancel(thread) == 0 && pthread_join(thread, &result) == 0);
  CHECK(result == PTHREAD_CANCELED);
}

int main() {
  for (int i = 0; i < 10; i++) cancel();
}
