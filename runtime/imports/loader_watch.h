// SPDX-License-Identifier: Apache-2.0
// Rebinds the libraries that the program loads later.
//
// dlopen looks at its caller, so nothing can wait for its return. Where libcallspan.so is
// preloaded, a library's start code calls it before the library's constructors; so does the stub of
// a library with probes. Any other is rebound when the thread that loaded it next calls dlsym.
#ifndef CALLSPAN_RUNTIME_IMPORTS_LOADER_WATCH_H_
#define CALLSPAN_RUNTIME_IMPORTS_LOADER_WATCH_H_

#include "runtime/process/process_state.h"

namespace callspan::runtime {

// `before` and `after` are called around each dlclose.
void WatchLoader(void (*before)(), void (*after)()) CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_IMPORTS_LOADER_WATCH_H_
