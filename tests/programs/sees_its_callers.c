// SPDX-License-Identifier: Apache-2.0
// Looks at its own stack, which must be that of a plain build.
// calls: inner 1
// calls: middle 1
// path: main;middle;inner 1
#include <execinfo.h>

#include "support/hazard.h"

static void* return_addresses[2];

TRACED void inner(void) {
  void* frames[8];
  return_addresses[0] = __builtin_return_address(0);
  const int count = backtrace(frames, 8);
  CHECK(count >= 3 && frames[1] == return_addresses[0] && frames[2] == return_addresses[1]);
  EFFECT();
}

TRACED void middle(void) {
  return_addresses[1] = __builtin_return_address(0);
  inner();
  EFFECT();
}

int main(void) {
  middle();
  return 0;
}
