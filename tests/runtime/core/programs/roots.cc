// SPDX-License-Identifier: Apache-2.0
// Every way into and out of a root. The functions have C names, to be their own selectors.
#include <setjmp.h>

extern "C" {

jmp_buf escape;

void leaf() {}
void outside() { leaf(); }
void inner() { leaf(); }
void outer() { inner(); }
void recurse(int depth) { depth == 0 ? leaf() : recurse(depth - 1); }
void jump() { longjmp(escape, 1); }
void jumper() { jump(); }
void fail() { throw 1; }
void thrower() { fail(); }
void unused() {}

}  // extern "C"

int main() {
  for (volatile int i = 0; i < 3; i = i + 1) {
    outer();
    inner();
    recurse(2);
    if (setjmp(escape) == 0) jumper();
    outside();
    try {
      thrower();
    } catch (int) {
      outside();
    }
  }
}
