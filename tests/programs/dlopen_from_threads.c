// SPDX-License-Identifier: Apache-2.0
// Loads, calls and unloads one plugin from several threads at once.
// calls: alpha_entry 80
// calls: alpha_leaf 80
// path: worker;use_plugin;alpha_entry;alpha_leaf 80
// flags: -pthread -ldl
// plugin: alpha.c
#include <dlfcn.h>
#include <pthread.h>

#include "support/hazard.h"

TRACED void use_plugin(void) {
  void* plugin = dlopen("./alpha.so", RTLD_LAZY);
  CHECK(plugin != NULL);
  CHECK(((int (*)(int))dlsym(plugin, "alpha_entry"))(1) == 2);
  CHECK(dlclose(plugin) == 0);
}

TRACED void* worker(void* argument) {
  for (int i = 0; i < 20; i++) use_plugin();
  return argument;
}

int main(void) {
  pthread_t threads[4];
  for (int i = 0; i < 4; i++) CHECK(pthread_create(&threads[i], NULL, worker, NULL) == 0);
  for (int i = 0; i < 4; i++) CHECK(pthread_join(threads[i], NULL) == 0);
  return 0;
}
