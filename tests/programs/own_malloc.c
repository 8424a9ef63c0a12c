// SPDX-License-Identifier: Apache-2.0
// Replaces malloc with an instrumented, locked allocator that fails if a tracer re-enters it.
// calls: worker 2
// calls: make_node 200
// path: worker;make_node;malloc;carve 200
// flags: -pthread -fno-builtin
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/hazard.h"

static _Alignas(16) char arena[64 << 20];
static size_t used;
static char lock;
static _Thread_local int inside;

TRACED void *carve(size_t size) {
  if (size > sizeof arena / 2 || used + size + 32 > sizeof arena) return NULL;
  char *block = arena + used + 16;
  memcpy(block - 16, &size, sizeof size);
  used += 16 + ((size + 15) & ~(size_t)15);
  return block;
}

TRACED void *malloc(size_t size) {
  if (inside++) _exit(2);
  while (__atomic_test_and_set(&lock, __ATOMIC_ACQUIRE)) sched_yield();
  void *block = carve(size);
  __atomic_clear(&lock, __ATOMIC_RELEASE);
  inside--;
  return block;
}

// Memory is never reused, so every block is already zero.
TRACED void free(void *block) { (void)block; EFFECT(); }
TRACED void *calloc(size_t n, size_t size) { return size && n > -1UL / size ? NULL : malloc(n * size); }

TRACED void *realloc(void *old, size_t size) {
  size_t old_size = old ? ((size_t *)old)[-2] : 0;
  void *block = malloc(size);
  if (block && old) memcpy(block, old, old_size < size ? old_size : size);
  return block;
}

TRACED void make_node(void) {
  char *node = malloc(24);
  CHECK(node > arena && node < arena + sizeof arena && (*node)++ == 0);
}

TRACED void *worker(void *arg) { for (int i = 0; i < 100; i++) make_node(); EFFECT(); return arg; }

int main(void) {
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, worker, NULL) == 0);
  worker(NULL);
  CHECK(pthread_join(thread, NULL) == 0);
  return 0;
}
