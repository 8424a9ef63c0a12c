// SPDX-License-Identifier: Apache-2.0
// The functions of shared libraries that CALLSPAN_LIBCALLS selects.
#ifndef CALLSPAN_RUNTIME_LIBCALLS_LIBRARY_FUNCTIONS_H_
#define CALLSPAN_RUNTIME_LIBCALLS_LIBRARY_FUNCTIONS_H_

#include <stdint.h>

#include "runtime/functions/function_table.h"
#include "runtime/imports/rebinding.h"

namespace callspan::runtime {

// What is done about the return of a call. It is settled at the function's first call.
enum class Return : uint8_t {
  kUnsettled,
  kAwaited,  // The call returns through a thunk.
  kIgnored,  // That would not be safe, so the call ends as it begins.
};

// One for each name and library, shared by all callers. Never freed.
struct LibraryFunction {
  FunctionEntry* entry;
  uint32_t id;
  Return treatment;
  Module* module;
  const char* symbol;
  // Where its code was when a caller was last rebound. No size for an ifunc.
  uintptr_t address;
  size_t size;
};

// Null if the function's calls are not to be recorded. Runs as an Interceptor does.
LibraryFunction* SelectLibraryFunction(const ImportedFunction& imported) CALLSPAN_LOCKED;

// Sets the treatment. Switches the function off if its library has probes, which count it already.
void Settle(LibraryFunction& function) CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_LIBCALLS_LIBRARY_FUNCTIONS_H_
