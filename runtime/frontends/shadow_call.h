// SPDX-License-Identifier: Apache-2.0
// A call that has begun, as the front ends without a slot in the function's frame remember it.
#ifndef CALLSPAN_RUNTIME_FRONTENDS_SHADOW_CALL_H_
#define CALLSPAN_RUNTIME_FRONTENDS_SHADOW_CALL_H_

#include <stdint.h>

#include "runtime/core/gate.h"

namespace callspan::runtime {

// Frames this close are on the same stack, so one may be read from the other.
inline constexpr uintptr_t kNear = 4096;
// Frames further apart may be on different stacks.
inline constexpr uintptr_t kReach = 8192;

struct ShadowCall {
  // The caller's stack pointer at the call. A call that GCC inlined has that of its host.
  uintptr_t base;
  // The function's own, after its prologue, as far as known: the base of what it calls.
  uintptr_t stack_pointer;
  uintptr_t function;
  uintptr_t return_address;
  Token token;
  uint32_t hook;  // Tells apart the places in one function that call the entry hook.
  // Where the return address is kept, in words below the base. Zero if the frame's extent is not
  // known: `base` is then only a bound.
  uint32_t return_slot : 31;
  uint32_t on_signal_stack : 1;

  uintptr_t ReturnSlotAddress() const { return base - sizeof(uintptr_t) * return_slot; }

  // False if the frame has been overwritten, which shows that the call was left. Its stack must
  // still be mapped.
  bool IsIntact() const {
    constexpr int kSignatureBits = 16;  // Pointer authentication changes the top of the word.
    return return_slot == 0 ||
           (*reinterpret_cast<const uintptr_t*>(ReturnSlotAddress()) ^ return_address)
                   << kSignatureBits ==
               0;
  }
  // The same for a stack that may be gone. Needs signals blocked.
  bool IsMappedAndIntact() const;

  // Whether code running at `position` may be in this call or not far under it.
  bool Reaches(uintptr_t position) const {
    return position < base && position + kReach > stack_pointer;
  }
};
static_assert(sizeof(ShadowCall) == 48);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FRONTENDS_SHADOW_CALL_H_
