// SPDX-License-Identifier: Apache-2.0
// An exception without a handler ends the program before any unwinding; noexcept stops one too.
// calls: thrower 2
// calls: last_words 2
// calls: unwound 0
// path: main;guarded;middle;thrower 1
// path: main;holder;middle;thrower 1
// root: guarded
// signal: SIGABRT
// needs: fork
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>

#include <exception>

#include "support/hazard.h"

static volatile bool fails = true;

TRACED void unwound() { _exit(1); }
TRACED void last_words() { CHECK(std::current_exception()); abort(); }
TRACED void thrower() { if (fails) throw 1; }
TRACED void middle() { thrower(); EFFECT(); }
TRACED void guarded() noexcept { middle(); EFFECT(); }

TRACED void holder() {
  struct Guard {
    ~Guard() { unwound(); }
  } guard;
  middle();
}

int main() {
  std::set_terminate(last_words);
  if (fork() == 0) {
    try {
      guarded();
    } catch (...) {
    }
    _exit(1);
  }
  int status;
  CHECK(wait(&status) > 0 && WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
  holder();
}
