// SPDX-License-Identifier: Apache-2.0
// Calls in each convention of x86-64 that the compiler has, with values live across the calls.
// calls: microsoft 100
// calls: bare 0
// calls: red_zone 100
// needs: x86_64
#include "support/hazard.h"

static volatile long whole[8] = {1, 2, 3, 4, 5, 6, 7, 8};
static volatile double real[8] = {1, 2, 3, 4, 5, 6, 7, 8};

#define EACH(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
#define PARAMETER(n) long w##n, double r##n,
#define ARGUMENT(n) w##n, r##n,
#define TERM(n) (n + 1) * (w##n + r##n) +
#define LOAD(n) const long w##n = whole[n]; const double r##n = real[n];
#define VERIFY(n) CHECK(w##n == whole[n] && r##n == real[n]);

#define CONVENTION(name, attribute)                                          \
  static volatile double name##_sum;                                         \
  TRACED __attribute__((attribute)) void name(EACH(PARAMETER) int last) {    \
    name##_sum = EACH(TERM) last;                                            \
  }                                                                          \
  TRACED void call_##name(void) {                                            \
    EACH(LOAD)                                                               \
    for (int i = 0; i < 100; i++) name(EACH(ARGUMENT) i);                    \
    EACH(VERIFY)                                                             \
    CHECK(name##_sum == 408 + 99);                                           \
    EXPECT("calls", "call_" #name, 1);                                       \
  }

CONVENTION(microsoft, ms_abi)
#ifdef __clang__
CONVENTION(most, preserve_most)
CONVENTION(all, preserve_all)
CONVENTION(swift, swiftcall)
CONVENTION(registers, regcall)
#endif

#ifdef __clang__
__attribute__((xray_never_instrument))
#else
__attribute__((no_instrument_function))
#endif
__attribute__((naked)) long bare(long x) { __asm__("lea 1(%rdi), %rax; ret"); }

// A leaf may keep its locals below the stack pointer.
TRACED long red_zone(long x) {
  volatile long locals[12];
  for (int i = 0; i < 12; i++) locals[i] = x;
  return locals[0] + locals[11];
}

int main(void) {
  call_microsoft();
#ifdef __clang__
  call_most();
  call_all();
  call_swift();
  call_registers();
  EXPECT("path", "main;call_most;most", 100);
  EXPECT("path", "main;call_all;all", 100);
  EXPECT("path", "main;call_swift;swift", 100);
#endif
  for (int i = 0; i < 100; i++) CHECK(bare(i) == i + 1 && red_zone(i) == 2 * i);
  return 0;
}
