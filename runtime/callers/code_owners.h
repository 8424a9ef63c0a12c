// SPDX-License-Identifier: Apache-2.0
// Which function with probes a piece of code belongs to. A record cannot say where its code is, or
// the linker would keep every function; so that is learned from the address that calls a hook.
#ifndef CALLSPAN_RUNTIME_CALLERS_CODE_OWNERS_H_
#define CALLSPAN_RUNTIME_CALLERS_CODE_OWNERS_H_

#include <stdint.h>

#include "runtime/modules/mappings.h"
#include "runtime/unwind/frame_rules.h"

namespace callspan::runtime {

// For the code that one entry of the unwind tables covers. Never freed.
struct CodeOwner {
  uint32_t id;           // Of the function; zero until its probes have run, and if it has none.
  uint32_t caller_gate;  // See CallerGateOf.
  Module* module;
  uintptr_t start;       // As in the module's file.
  uintptr_t bytes_read;  // By read_code_owner.
};

// The entry probe follows the prologue.
inline constexpr uintptr_t kLongestPrologueBytes = 256;

// Gives the id of the function that begins at `start` and has run up to `end`, or zero. It finds
// what the hooks have not seen: a call that began before a visit, or a function's second copy.
using CodeReader = uint32_t(const Module& module, uintptr_t start, uintptr_t end);
[[gnu::visibility("hidden")]] extern constinit CodeReader* read_code_owner CALLSPAN_GUARDED;

// `address` is in the code, and `rules` are those for it. Null for the runtime's code, and for a
// module without probes unless callers are shown by address.
CodeOwner* OwnerOf(const Mapping& mapping, uintptr_t address, const FrameRules& rules);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CALLERS_CODE_OWNERS_H_
