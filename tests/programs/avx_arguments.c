// SPDX-License-Identifier: Apache-2.0
// Passes eight 256-bit vectors and returns one, checking every lane, on new threads (needs AVX).
// calls: worker 2
// calls: blend 40000
// calls: twice 40000
// path: worker;blend;twice 40000
// needs: x86_64
// flags: -mavx -pthread
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "support/hazard.h"

typedef double vec __attribute__((vector_size(32)));

TRACED vec twice(vec v) { EFFECT(); return v + v; }

TRACED vec blend(vec a, vec b, vec c, vec d, vec e, vec f, vec g, vec h) {
  vec result = twice(a + b + c + d + e + f + g + h);
  EFFECT();
  return result;
}

TRACED void *worker(void *arg) {
  for (int i = 0; i < 20000; i++) {
    vec v = {i + 1, i + 2, i + 3, i + 4};
    vec sum = blend(v, v * 2, v * 3, v * 4, v * 5, v * 6, v * 7, v * 8);
    for (int lane = 0; lane < 4; lane++) CHECK(sum[lane] == 72.0 * (i + 1 + lane));
  }
  return arg;
}

int main(void) {
  for (int i = 0; i < 2; i++) {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, worker, NULL) == 0 && pthread_join(thread, NULL) == 0);
  }
  return 0;
}
