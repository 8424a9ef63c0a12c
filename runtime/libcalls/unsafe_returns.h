// SPDX-License-Identifier: Apache-2.0
// The library functions that must be left to return by themselves.
#ifndef CALLSPAN_RUNTIME_LIBCALLS_UNSAFE_RETURNS_H_
#define CALLSPAN_RUNTIME_LIBCALLS_UNSAFE_RETURNS_H_

#include <stddef.h>
#include <stdint.h>

namespace callspan::runtime {

// Compilers add such calls for gprof or a sanitizer, some by conventions of their own. The probes'
// personality routines make others.
bool IsCalledByInstrumentation(const char* symbol);

// Whether the function is known to return twice, never or on another stack, or to look at its
// callers.
bool HasUnusualReturn(const char* symbol);

// Whether the code has an instruction such as compilers give for __builtin_return_address. Needs
// signals blocked.
bool ReadsItsReturnAddress(uintptr_t function, size_t size);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_LIBCALLS_UNSAFE_RETURNS_H_
