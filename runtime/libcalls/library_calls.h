// SPDX-License-Identifier: Apache-2.0
// Records the calls that modules make into shared libraries, as if each function had probes.
#ifndef CALLSPAN_RUNTIME_LIBCALLS_LIBRARY_CALLS_H_
#define CALLSPAN_RUNTIME_LIBCALLS_LIBRARY_CALLS_H_

#include <stdint.h>

#include "runtime/imports/binding.h"
#include "runtime/process/process_state.h"
#include "runtime/unwind/return_thunks.h"

namespace callspan::runtime {

// Registers the interceptor.
void InterceptLibraryCalls() CALLSPAN_LOCKED;

// The registers of a call, at its entry and at its return. The trampolines fill it in this order,
// and restore the integers from it.
struct CallRegisters {
  // x86-64: rdi, rsi, rdx, rcx, r8, r9, rax, r10. AArch64: x0 to x7.
  uint64_t integers[8];
  uint64_t floats[8];  // The low half of each vector register.
  uintptr_t frame;     // As runtime/abi/probes.h defines it. Arguments on the stack follow.
  uintptr_t base_pointer;
};

// With CALLSPAN_VALUES, each recorded call passes through these two. Otherwise the assembly for
// x86-64 takes the common steps by itself.
// NOLINTBEGIN(readability-identifier-naming): the names that trampolines_*.S use.
extern "C" {

// Returns the thunk that is to call the function, or zero for a plain jump there. Then the call has
// no exit.
uintptr_t callspan_library_enter(const CallRegisters* registers, const Binding* binding,
                                 uintptr_t return_address);
void callspan_library_exit(const CallRegisters* registers, const ReturnSite* place);

}  // extern "C"
// NOLINTEND(readability-identifier-naming)

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_LIBCALLS_LIBRARY_CALLS_H_
