// SPDX-License-Identifier: Apache-2.0
// Leaves several frames with longjmp, alternating between a near and a far jump buffer.
// calls: far_frame 200
// calls: near_frame 200
// calls: descend 800
// calls: jumper 200
// calls: landed 200
// path: main;far_frame;near_frame;descend 200
// path: descend;descend;jumper 200
// path: main;far_frame;near_frame;landed 100
// path: main;far_frame;landed 100
#include <setjmp.h>
#include <stdio.h>
#include <unistd.h>

#include "support/hazard.h"

static jmp_buf near_buf, far_buf;
static int landings[2];

TRACED void landed(int which) { landings[which]++; EFFECT(); }
TRACED void jumper(int far) { EFFECT(); if (far >= 0) longjmp(far ? far_buf : near_buf, 1); }

TRACED void descend(int depth, int far) {
  if (depth) descend(depth - 1, far); else jumper(far);
  EFFECT();
}

TRACED void near_frame(int far) {
  if (setjmp(near_buf)) landed(0); else descend(3, far);
  EFFECT();
}

TRACED void far_frame(int far) {
  if (setjmp(far_buf)) landed(1); else near_frame(far);
  EFFECT();
}

int main(void) {
  for (int i = 0; i < 200; i++) far_frame(i & 1);
  CHECK(landings[0] == 100 && landings[1] == 100);
  return 0;
}
