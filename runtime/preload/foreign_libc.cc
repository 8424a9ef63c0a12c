// SPDX-License-Identifier: Apache-2.0
// LD_PRELOAD reaches every program that a recorded one starts, and a loader that misses a symbol or
// a version refuses to start the program. So libcallspan.so asks for no versions and all its
// imports are weak (see runtime/CMakeLists.txt), and its constructors run only where the imports
// exist.
#include "runtime/os/supported_libc.h"
#include "runtime/os/syscalls.h"

using Constructor = void(int, char**, char**);

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
extern "C" {
// What was the runtime's .init_array.
[[gnu::visibility("hidden")]] extern Constructor* const __start_callspan_constructors[];
[[gnu::visibility("hidden")]] extern Constructor* const __stop_callspan_constructors[];
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

namespace callspan::runtime {
namespace {

void ConstructIfSupported(int argc, char** argv, char** environment) {
  if (!IsLibcSupported()) {
    constexpr int kStandardError = 2;
    static constexpr char kMessage[] =
        "callspan: a program uses a C library other than glibc 2.28 or later. It runs "
        "unrecorded.\n";
    Syscall(SYS_write, kStandardError, kMessage, sizeof(kMessage) - 1);
    return;
  }
  for (const auto* next = __start_callspan_constructors; next != __stop_callspan_constructors;
       ++next) {
    (*next)(argc, argv, environment);
  }
}

[[gnu::used, gnu::section(".init_array")]] Constructor* load_entry = ConstructIfSupported;

}  // namespace
}  // namespace callspan::runtime
