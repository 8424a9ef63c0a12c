// SPDX-License-Identifier: Apache-2.0
// Calls exit(3) from a nested call, with atexit handlers that make calls and register one more.
// calls: leave 1
// calls: runs_first 1
// calls: added_late 1
// calls: runs_last 1
// calls: advance 3
// path: main;leave;runs_first;advance 1
// path: main;leave;added_late;advance 1
// path: main;leave;runs_last;advance 1
// exit: 3
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/hazard.h"

static int stage;

TRACED void advance(int expected) { CHECK(stage++ == expected); EFFECT(); }
TRACED void added_late(void) { advance(1); EFFECT(); }
TRACED void runs_first(void) { advance(0); CHECK(atexit(added_late) == 0); }
TRACED void runs_last(void) { advance(2); puts("done"); EFFECT(); }
TRACED void leave(void) { EFFECT(); exit(3); }

int main(void) {
  CHECK(atexit(runs_last) == 0 && atexit(runs_first) == 0);
  leave();
}
