// SPDX-License-Identifier: Apache-2.0
// What only libcallspan.so has.
#include <unistd.h>

#include "runtime/entry/interception.h"
#include "runtime/entry/runtime_table.h"
#include "runtime/entry/thread_starts.h"
#include "runtime/format/variables.h"
#include "runtime/os/supported_libc.h"
#include "runtime/os/text.h"
#include "runtime/stub/find_runtime.h"

static_assert(callspan::abi::kNoteSharedRuntime == 2);
CALLSPAN_NOTE(2, callspan_runtime_table);

namespace callspan::runtime {
namespace {

void (*module_loaded)() = nullptr;

bool IsSet(const char* name) { return FindVariable(environ, name) != nullptr; }

// The loader runs the constructors of the program's libraries before those of a preloaded one, and
// they call, lock and allocate too.
bool MustPrecedeConstructors() {
  constexpr const char* kLibcalls = format::InfoOf(format::Variable::kLibcalls).name;
  constexpr const char* kLocks = format::InfoOf(format::Variable::kLocks).name;
  constexpr const char* kAllocations = format::InfoOf(format::Variable::kAllocations).name;
  return IsLibcSupported() && (IsSet(kLibcalls) || IsSet(kLocks) || IsSet(kAllocations));
}

// When it is preloaded, no stub may ever call it.
void OnLoad(int /*argc*/, char** /*argv*/, char** environment) {
  PrepareThreadStarts();
  const abi::Runtime* runtime = FindRuntime();
  if (runtime == &kRuntimeTable) {
    InitializeRuntime(environment);
    InterceptNewModules();
  }
  if (runtime != nullptr && runtime->version == abi::kProbeVersion)
    module_loaded = runtime->module_loaded;
}

[[gnu::used, gnu::section(".init_array")]] void (*load_entry)(int, char**, char**) = OnLoad;

}  // namespace

// The start code that compilers link into every module calls this, for gprof's sake, if any module
// defines it.
// NOLINTNEXTLINE(readability-*, bugprone-reserved-identifier)
extern "C" [[gnu::visibility("default")]] void __gmon_start__() {
  if (module_loaded != nullptr) {
    module_loaded();
  } else if (MustPrecedeConstructors()) {
    OnLoad(0, nullptr, environ);
  }
}

}  // namespace callspan::runtime
