// SPDX-License-Identifier: Apache-2.0
// A place in a running function, from which its stack can be followed.
#ifndef CALLSPAN_RUNTIME_CALLERS_SITE_H_
#define CALLSPAN_RUNTIME_CALLERS_SITE_H_

#include <stdint.h>

#include "runtime/unwind/machine.h"

namespace callspan::runtime {

// The hooks' assembly fills one in this order.
struct Site {
  uintptr_t frame;  // As runtime/abi/probes.h defines it.
  uintptr_t frame_pointer;
  uintptr_t base_pointer;  // Some frames are found from this register instead.
  uintptr_t stack_pointer;
  uintptr_t pc;  // A return address.
};

// The frame of the function whose caller had this stack pointer.
constexpr uintptr_t FrameBelow(uintptr_t stack_pointer) {
  return stack_pointer - (kCallsPushReturnAddress ? sizeof(uintptr_t) : 0);
}

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CALLERS_SITE_H_
