// SPDX-License-Identifier: Apache-2.0
// Diverts the calls that modules make through their import slots, in any program as it was built.
//
// A call goes to the interceptor, if that wants it; then to the replacements for its name, the
// latest first; then to the function. Both are registered before the first RebindImports, and are
// never taken back. They stay in the way while nothing is recorded, and in a child of fork or
// vfork. On AArch64 the linked runtime's own calls of libc reach them too.
#ifndef CALLSPAN_RUNTIME_IMPORTS_REBINDING_H_
#define CALLSPAN_RUNTIME_IMPORTS_REBINDING_H_

#include "runtime/imports/binding.h"
#include "runtime/imports/linked_modules.h"

namespace callspan::runtime {

// Takes the calls that would reach the first definition of a name, in its current version: also
// those of the module that defines it, as far as they go through a slot. Other versions and
// definitions are left alone.
struct Replacement {
  const char* name;
  void* function;
  // Gets what `function` must pass the call on to, before any call is diverted. It stays null while
  // no module defines the name.
  void** original;
  // Whether pointers to the function lead to `function` too, so that calls through them are seen.
  // Those that the loader has filled in still equal each other, but not the result of dlsym.
  bool takes_pointers = false;
};

// As in `ReplacementOf("malloc", CountMalloc, &original_malloc)`.
template <typename Function, typename Original>
Replacement ReplacementOf(const char* name, Function* function, Original** original,
                          bool takes_pointers = false) {
  return {name, reinterpret_cast<void*>(function), reinterpret_cast<void**>(original),
          takes_pointers};
}

void ReplaceImport(const Replacement& replacement) CALLSPAN_LOCKED;

// A function that a module calls through a slot.
struct ImportedFunction {
  const LinkedModule& importer;
  SymbolName symbol;
  Definition definition;  // The first; under RTLD_LOCAL the loader may choose another.
};

// Sets the binding's `entry` and `context` if it wants the calls. It runs as LinkedModules::With
// says.
using Interceptor = void(const ImportedFunction& function, Binding& binding);
void InterceptImports(Interceptor* interceptor) CALLSPAN_LOCKED;

// Rebinds the modules that were loaded since the last time, if anything is registered. The caller
// must not hold the process's lock.
void RebindImports();

// The program has used RTLD_DEEPBIND, so a module may not get the first definition of a name.
void NoteDeepBinding();

// Called under the process's lock for each module that has been rebound. `error` is minus the error
// number if the system has kept any of that from being done.
using RebindingReport = void(const LinkedModule& module, long error);
void ReportRebinding(RebindingReport* report) CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_IMPORTS_REBINDING_H_
