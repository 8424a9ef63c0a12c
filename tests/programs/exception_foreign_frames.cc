// SPDX-License-Identifier: Apache-2.0
// Throws through code without probes, and into such code, which catches and then calls back.
// calls: thrower 60
// calls: after 60
// path: main;through;middle;thrower 20
// path: main;through;after 20
// path: main;into;middle;thrower 20
// path: main;into;mismatches;thrower 20
// path: main;into;after 40
// plain: foreign.cc
#include "support/hazard.h"

extern "C" void pass_through(void (*callback)());
extern "C" void catch_and_go_on(void (*risky)(), void (*next)());

static volatile bool fails = true;

TRACED void thrower() { if (fails) throw 1; }
TRACED void middle() { thrower(); EFFECT(); }
TRACED void mismatches() { try { thrower(); } catch (char) { CHECK(false); } }
TRACED void after() { EFFECT(); }
TRACED void through() { try { pass_through(middle); } catch (int) { after(); } EFFECT(); }

TRACED void into() {
  catch_and_go_on(middle, after);
  catch_and_go_on(mismatches, after);
  EFFECT();
}

int main() {
  for (int i = 0; i < 20; i++) {
    through();
    into();
  }
}
