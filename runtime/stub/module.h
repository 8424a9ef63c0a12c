// SPDX-License-Identifier: Apache-2.0
// The state of one executable or library, and its way to the runtime. Every symbol of the stub is
// hidden, so that each module has its own.
#ifndef CALLSPAN_RUNTIME_STUB_MODULE_H_
#define CALLSPAN_RUNTIME_STUB_MODULE_H_

#include "runtime/abi/attachment.h"

namespace callspan::stub {

[[gnu::visibility("hidden")]] extern abi::ModuleState module asm("__callspan_module");

// A constructor. Only the first call does anything.
[[gnu::visibility("hidden")]] void AttachModule(int argc, char** argv,
                                                char** environment) asm("__callspan_attach");

// For the calls that begin a recording: loads the runtime if the process has none. May be null.
const abi::Runtime* RequireRuntime();

// Restores errno at the end of a scope.
class ErrnoKeeper {
 public:
  ErrnoKeeper();
  ~ErrnoKeeper();
  ErrnoKeeper(const ErrnoKeeper&) = delete;
  ErrnoKeeper& operator=(const ErrnoKeeper&) = delete;

 private:
  int saved_;
};

}  // namespace callspan::stub

#endif  // CALLSPAN_RUNTIME_STUB_MODULE_H_
