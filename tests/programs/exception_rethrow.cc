// SPDX-License-Identifier: Apache-2.0
// Rethrows, translates, stores and throws again, past a handler of another type.
// calls: thrower 30
// calls: note 90
// calls: never 0
// path: main;outer;translates;rethrows;mismatches;thrower 30
// path: main;outer;translates;rethrows;note 30
// path: main;outer;translates;note 30
// path: main;outer;throws_stored 30
// path: main;outer;note 30
#include <exception>

#include "support/hazard.h"

TRACED void note() { EFFECT(); }
TRACED void never() { EFFECT(); }
TRACED void thrower() { throw 1; }
TRACED void mismatches() { try { thrower(); } catch (char) { never(); } EFFECT(); }
TRACED void rethrows() { try { mismatches(); } catch (...) { note(); throw; } EFFECT(); }
TRACED void translates() try { rethrows(); } catch (int i) { note(); throw i + 0.5; }
TRACED void throws_stored(const std::exception_ptr& stored) { std::rethrow_exception(stored); }

TRACED double outer() {
  std::exception_ptr stored;
  try {
    translates();
  } catch (...) {
    stored = std::current_exception();
  }
  try {
    throws_stored(stored);
  } catch (double value) {
    note();
    return value;
  }
  return 0;
}

int main() {
  for (int i = 0; i < 30; i++) CHECK(outer() == 1.5);
}
