// SPDX-License-Identifier: Apache-2.0
// Leaves functions by computed goto, asm goto and the cleanup attribute, with sized arrays in scope.
// calls: threaded 10
// calls: assembly_jump 10
// calls: tidy 10
// path: main;scoped;tidy 10
#include "support/hazard.h"

TRACED int threaded(const unsigned char* code) {
  static void* const labels[] = {&&stop, &&add, &&twice};
  int value = 0;
  goto *labels[*code++];
add:
  value += 1;
  goto *labels[*code++];
twice:
  value *= 2;
  goto *labels[*code++];
stop:
  EFFECT();
  return value;
}

TRACED int assembly_jump(void) {
#ifdef __x86_64__
  __asm__ goto("jmp %l0" : : : : taken);
#else
  __asm__ goto("b %l0" : : : : taken);
#endif
  return 0;
taken:
  return 1;
}

TRACED void tidy(int* value) { CHECK(*value > 0); EFFECT(); }

TRACED int scoped(int size) {
  __attribute__((cleanup(tidy))) int guard = size;
  volatile char bytes[size];
  bytes[size - 1] = 3;
  if (size % 2) return bytes[size - 1];
  return 3;
}

int main(void) {
  static unsigned char code[] = {1, 2, 1, 2, 0};
  for (volatile int i = 1; i <= 10; i++) {
    EFFECT();
    CHECK(threaded(code) == 6 && assembly_jump() == 1 && scoped(i) == 3);
  }
  return 0;
}
