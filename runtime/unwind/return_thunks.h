// SPDX-License-Identifier: Apache-2.0
// How a timed library call returns. Each place that makes one has a thunk, which calls the function
// in its stead with the stack as it was, and then goes back to that place. So a call keeps nothing
// anywhere while it runs, and may be left by longjmp, moved to another thread or copied by fork.
//
// The thunks are written while the program runs, but lie in the runtime's own image, where an entry
// of the unwind tables leads exceptions and debuggers past them.
#ifndef CALLSPAN_RUNTIME_UNWIND_RETURN_THUNKS_H_
#define CALLSPAN_RUNTIME_UNWIND_RETURN_THUNKS_H_

#include <stddef.h>
#include <stdint.h>

#include "runtime/abi/thunk_code.h"

namespace callspan::runtime {

// The calls of one function from one place.
struct ReturnSite {
  uintptr_t return_address;  // Another thunk's, if that one's function has ended in a jump.
  uintptr_t caller_address;  // The first return address from there that is no thunk's.
  uint32_t function;         // Its id.
  // The rest is for runtime/libcalls.
  uint32_t caller_gate;  // See CallerGateOf. Zero in a program with probes.
  uint8_t slot;          // Where the cursor's node keeps that of the call.
  uint8_t outer_thunks;  // Those between the two addresses.
  bool shows_caller;     // Under another library call too.
  bool knows_caller;
};
static_assert(sizeof(ReturnSite) == THUNK_SIZE &&
              offsetof(ReturnSite, caller_address) == SITE_CALLER_ADDRESS);

[[gnu::visibility("hidden")]] extern uint8_t thunk_area[] asm("callspan_thunks");

// Null unless the address is in a thunk.
inline ReturnSite* ReturnSiteAt(uintptr_t address) {
  const uintptr_t offset = address - reinterpret_cast<uintptr_t>(thunk_area);
  return offset < THUNK_AREA_SIZE
             ? reinterpret_cast<ReturnSite*>(thunk_area + THUNK_AREA_SIZE) + offset / THUNK_SIZE
             : nullptr;
}

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_UNWIND_RETURN_THUNKS_H_
