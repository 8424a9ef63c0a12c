// SPDX-License-Identifier: Apache-2.0
// Makes calls from thread_local destructors, and from every round of a key's destructor.
// calls: worker 20
// calls: object_gone 21
// calls: key_gone 80
// calls: leaf 101
// path: object_gone;leaf 21
// path: key_gone;leaf 80
// flags: -pthread
#include <limits.h>
#include <pthread.h>

#include "support/hazard.h"

static_assert(PTHREAD_DESTRUCTOR_ITERATIONS == 4);
static pthread_key_t key;

TRACED void leaf() { EFFECT(); }
TRACED void object_gone() { leaf(); EFFECT(); }
TRACED void key_gone(void* value) { leaf(); CHECK(pthread_setspecific(key, value) == 0); }

static thread_local struct Object {
  ~Object() { object_gone(); }
  volatile int uses;
} object;

TRACED void* worker(void* argument) {
  object.uses = 1;
  CHECK(pthread_setspecific(key, &key) == 0);
  if (argument != nullptr) pthread_exit(nullptr);
  return nullptr;
}

int main() {
  CHECK(pthread_key_create(&key, key_gone) == 0);
  for (int i = 0; i < 20; i++) {
    pthread_t thread;
    CHECK(pthread_create(&thread, nullptr, worker, i % 2 ? &key : nullptr) == 0);
    CHECK(pthread_join(thread, nullptr) == 0);
  }
  object.uses = 1;
}
