// SPDX-License-Identifier: Apache-2.0
// C++20 coroutines that await each other, throw, and are resumed on other threads.
// calls: in_child 300
// calls: in_handler 100
// calls: in_parent 3
// calls: after 3
// path: carrier;after 3
// flags: -std=c++20 -pthread
#include <pthread.h>

#include "support/coroutine_task.h"
#include "support/hazard.h"

TRACED void in_child(int round) { EFFECT(); if (round == 1) throw round; }
TRACED void in_handler() { EFFECT(); }
TRACED void in_parent() { EFFECT(); }
TRACED void after() { EFFECT(); }

static Task child(int round) {
  in_child(round);
  co_return;
}

static Task parent() {
  for (int round = 0; round < 3; round++) {
    for (int i = 0; i < 100; i++) {
      try {
        co_await child(round);
      } catch (int) {
        in_handler();
      }
    }
    in_parent();
    co_await std::suspend_always();
  }
}

TRACED void* carrier(void* task) {
  static_cast<Task*>(task)->handle.resume();
  after();
  EFFECT();
  return nullptr;
}

int main() {
  Task task = parent();
  for (int round = 0; round < 3; round++) {
    pthread_t thread;
    CHECK(pthread_create(&thread, nullptr, carrier, &task) == 0);
    CHECK(pthread_join(thread, nullptr) == 0);
  }
  CHECK(!task.handle.done());
}
