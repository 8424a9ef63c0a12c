// SPDX-License-Identifier: Apache-2.0
// A call that has begun, as the front ends without a plugin remember it.
#ifndef CALLSPAN_RUNTIME_FRONTENDS_SHADOW_STACK_SHADOW_CALL_H_
#define CALLSPAN_RUNTIME_FRONTENDS_SHADOW_STACK_SHADOW_CALL_H_

#include <stdint.h>

#include "runtime/functions/gate.h"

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
  // Where the return address is kept. Null if the frame's extent is not known: `base` is then only
  // a bound.
  const uintptr_t* return_slot;
  uint32_t hook = 0;  // Tells apart the places in one function that call the entry hook.
  bool on_signal_stack = false;
  Token token = 0;  // Until the call has a node, that of the place where it was made.

  // False if the frame has been overwritten, which shows that the call was left. Its stack must
  // still be mapped.
  bool IsIntact() const {
    constexpr int kSignatureBits = 16;  // Pointer authentication changes the top of the word.
    return return_slot == nullptr || (*return_slot ^ return_address) << kSignatureBits == 0;
  }
  // The same for a stack that may be gone. Needs signals blocked.
  bool IsMappedAndIntact() const;

  // Whether code running at `position` may be in this call or not far under it.
  bool Reaches(uintptr_t position) const {
    return position < base && position + kReach > stack_pointer;
  }
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FRONTENDS_SHADOW_STACK_SHADOW_CALL_H_
