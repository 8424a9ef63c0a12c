// SPDX-License-Identifier: Apache-2.0
// Under -fno-plt, Clang for x86-64 loads a function's address once, into a register that calls
// keep, if it calls the function several times. That looks like any other use of the address.
#ifndef CALLSPAN_RUNTIME_IMPORTS_HOISTED_CALLS_H_
#define CALLSPAN_RUNTIME_IMPORTS_HOISTED_CALLS_H_

#include <stddef.h>
#include <stdint.h>

namespace callspan::runtime {

// Whether the code that follows such a load calls the register, and has no other use for its value.
// It looks at bytes rather than instructions, and takes whatever may be such a use for one.
bool IsOnlyCalled(unsigned number, const uint8_t* code, size_t size);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_IMPORTS_HOISTED_CALLS_H_
