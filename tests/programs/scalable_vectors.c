// SPDX-License-Identifier: Apache-2.0
// Passes SVE's vectors and predicates through calls that take slow paths. Elsewhere they are integers.
// calls: scale 40
// calls: outer 20
// path: main;outer;scale 40
#include <unistd.h>

#include "support/hazard.h"

#ifdef __aarch64__
#include <sys/auxv.h>
#define PROCESSOR_HAS_THEM ((getauxval(AT_HWCAP) & HWCAP_SVE) != 0)
#else
#define PROCESSOR_HAS_THEM 0
#endif

// In assembly, so that no compiler needs to know the types. The runtime is all that could change them.
static inline __attribute__((always_inline)) void Fill(long seed) {
#ifdef __aarch64__
  __asm__ volatile(".arch_extension sve\nindex z7.d, %0, #3\nptrue p3.d" : : "r"(seed));
#endif
  (void)seed;
}

static inline __attribute__((always_inline)) int IsIntact(long seed) {
  long sum = 0, lanes = 0;
#ifdef __aarch64__
  __asm__ volatile(".arch_extension sve\nuaddv d6, p3, z7.d\nfmov %0, d6\ncntd %1" : "=r"(sum), "=r"(lanes) : : "v6");
#endif
  return sum == lanes * seed + 3 * lanes * (lanes - 1) / 2;
}

static int has_them;

TRACED int scale(long seed) { EFFECT(); return !has_them || IsIntact(seed); }

TRACED void outer(long seed) {
  for (int i = 0; i < 2; i++) {
    usleep(600);  // So that the next entry reads the CPU clock, and now and then polls.
    if (has_them) Fill(seed);
    CHECK(scale(seed));
    CHECK(!has_them || IsIntact(seed));
  }
  EFFECT();
}

int main(void) {
  has_them = PROCESSOR_HAS_THEM;
  for (long seed = 1; seed <= 20; seed++) outer(seed);
  return 0;
}
