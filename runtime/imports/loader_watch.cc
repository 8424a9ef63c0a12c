// SPDX-License-Identifier: Apache-2.0
#include "runtime/imports/loader_watch.h"

#include <dlfcn.h>

#include "runtime/imports/rebinding.h"

namespace callspan::runtime {
namespace {

void* (*original_dlopen)(const char*, int) = nullptr;
void* (*original_dlsym)(void*, const char*) = nullptr;
void* (*original_dlvsym)(void*, const char*, const char*) = nullptr;
int (*original_dlclose)(void*) = nullptr;

void (*before_unloading)() = nullptr;
void (*after_unloading)() = nullptr;

constinit __thread bool has_loaded = false;

void RebindIfLoaded() {
  if (!has_loaded) return;
  has_loaded = false;
  RebindImports();
}

int WatchDlclose(void* library) {
  before_unloading();
  const int result = original_dlclose(library);
  after_unloading();
  return result;
}

// Each of these ends in a jump, so that the loader sees the true caller.
void* WatchDlopen(const char* path, int flags) {
  if ((flags & RTLD_DEEPBIND) != 0) NoteDeepBinding();
  has_loaded = true;
  return original_dlopen(path, flags);
}

void* WatchDlsym(void* library, const char* name) {
  RebindIfLoaded();
  return original_dlsym(library, name);
}

void* WatchDlvsym(void* library, const char* name, const char* version) {
  RebindIfLoaded();
  return original_dlvsym(library, name, version);
}

}  // namespace

void WatchLoader(void (*before)(), void (*after)()) {
  before_unloading = before;
  after_unloading = after;
  ReplaceImport(ReplacementOf("dlclose", WatchDlclose, &original_dlclose));
  ReplaceImport(ReplacementOf("dlopen", WatchDlopen, &original_dlopen));
  ReplaceImport(ReplacementOf("dlsym", WatchDlsym, &original_dlsym));
  ReplaceImport(ReplacementOf("dlvsym", WatchDlvsym, &original_dlvsym));
}

}  // namespace callspan::runtime
