// SPDX-License-Identifier: Apache-2.0
// Demangling without malloc, by libstdc++'s demangler, so that the runtime, the plugin and the
// tools agree on every name. It takes about 72 bytes of stack for each character of the symbol,
// refuses symbols of over 1024 characters, and uses vector registers.
#ifndef CALLSPAN_RUNTIME_SELECT_DEMANGLE_H_
#define CALLSPAN_RUNTIME_SELECT_DEMANGLE_H_

#include "runtime/select/host.h"
#include "runtime/select/text.h"

namespace callspan::select {

// Passes the full signature to `append`. On failure, what it has passed is to be dropped.
bool Demangle(const char* symbol, Host::Append append, void* sink);

// Writes the name and parameters of a symbol that starts with _Z and has no suffix, without the
// return type. Of a symbol that the demangler refuses it writes the name alone. Empty on failure.
Text DemangleName(Text symbol, char* buffer, size_t capacity);

}  // namespace callspan::select

#endif  // CALLSPAN_RUNTIME_SELECT_DEMANGLE_H_
