// SPDX-License-Identifier: Apache-2.0
// What only libcallspan.so has.
#include "runtime/entry/runtime_table.h"
#include "runtime/entry/thread_starts.h"
#include "runtime/stub/find_runtime.h"

static_assert(callspan::abi::kNoteSharedRuntime == 2);
CALLSPAN_RUNTIME_NOTE(2);

namespace callspan::runtime {
namespace {

// When it is preloaded to take samples, no stub may ever call it.
void OnLoad(int /*argc*/, char** /*argv*/, char** environment) {
  PrepareThreadStarts();
  if (FindRuntime() == &kRuntimeTable) InitializeRuntime(environment);
}

[[gnu::used, gnu::section(".init_array")]] void (*load_entry)(int, char**, char**) = OnLoad;

}  // namespace
}  // namespace callspan::runtime
