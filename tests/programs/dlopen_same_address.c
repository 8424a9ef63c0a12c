// SPDX-License-Identifier: Apache-2.0
// Loads and unloads two different plugins in turn, which the loader puts at the same address.
// calls: use_plugin 6
// calls: alpha_entry 30
// calls: alpha_leaf 30
// calls: omega_entry 60
// calls: omega_leaf 60
// path: main;use_plugin;alpha_entry;alpha_leaf 30
// path: main;use_plugin;omega_entry;omega_leaf 60
// flags: -ldl
// plugin: alpha.c
// plugin: omega.c
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

#include "support/hazard.h"

TRACED uintptr_t use_plugin(const char *file, const char *symbol, int calls, int step) {
  void *plugin = dlopen(file, RTLD_NOW);
  CHECK(plugin != NULL);
  int (*entry)(int) = (int (*)(int))dlsym(plugin, symbol);
  CHECK(entry != NULL);
  for (int i = 0; i < calls; i++) CHECK(entry(i) == i + step);
  CHECK(dlclose(plugin) == 0);
  CHECK(dlopen(file, RTLD_NOW | RTLD_NOLOAD) == NULL);
  return (uintptr_t)entry;
}

int main(void) {
  int reused = 0;
  for (int round = 0; round < 3; round++) {
    uintptr_t alpha = use_plugin("./alpha.so", "alpha_entry", 10, 1);
    reused += alpha == use_plugin("./omega.so", "omega_entry", 20, 2);
  }
  // A tracer's own mappings may move the plugins, which weakens the test but is no error.
  if (!reused) fputs("note: the address was not reused\n", stderr);
  return 0;
}
