// SPDX-License-Identifier: Apache-2.0
// LLVM's header-only demangler, made fit for a runtime that has no malloc and no C++ library.
#ifndef CALLSPAN_RUNTIME_SELECT_ITANIUM_H_
#define CALLSPAN_RUNTIME_SELECT_ITANIUM_H_

#include <new>

#include "runtime/select/text.h"

// The demangler's `std::malloc` and the like find these before the library's.
// NOLINTBEGIN(readability-identifier-naming,google-build-using-namespace)
namespace callspan::select::itanium::std {
using namespace ::std;

// From the memory of this thread's SymbolTree.
void* malloc(size_t size);
void* realloc(void* memory, size_t size);
inline void free(void* /*memory*/) {}

[[noreturn]] inline void abort() { __builtin_trap(); }
inline bool isdigit(char c) { return IsDigit(c); }
}  // namespace callspan::select::itanium::std
// NOLINTEND(readability-identifier-naming,google-build-using-namespace)

#define DEMANGLE_ASSERT(condition, message) static_cast<void>(0)
#include <llvm/Demangle/DemangleConfig.h>

// A namespace of its own also keeps this copy apart from that of the Clang that loads the plugin.
#undef DEMANGLE_NAMESPACE_BEGIN
#undef DEMANGLE_NAMESPACE_END
#define DEMANGLE_NAMESPACE_BEGIN namespace callspan::select::itanium {
#define DEMANGLE_NAMESPACE_END }
#include <llvm/Demangle/ItaniumDemangle.h>

#endif  // CALLSPAN_RUNTIME_SELECT_ITANIUM_H_
