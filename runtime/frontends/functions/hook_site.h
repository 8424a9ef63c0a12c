// SPDX-License-Identifier: Apache-2.0
// How to find a function's frame from one of its calls of the entry hook. The hook sees only the
// stack pointer after the prologue, which cannot tell a callee from a larger function that is
// called after a longjmp; so the rule comes from the unwind tables, once for each such place.
#ifndef CALLSPAN_RUNTIME_FRONTENDS_FUNCTIONS_HOOK_SITE_H_
#define CALLSPAN_RUNTIME_FRONTENDS_FUNCTIONS_HOOK_SITE_H_

#include <stdint.h>

#include "runtime/frontends/shadow_stack/shadow_call.h"
#include "runtime/os/elf_notes.h"

namespace callspan::runtime {

struct HookSite {
  enum class Base : uint8_t { kFromStackPointer, kFromFramePointer, kSavedInFrame };

  uintptr_t BaseOf(uintptr_t stack_pointer, uintptr_t frame_pointer) const {
    const uintptr_t address =
        (base == Base::kFromStackPointer ? stack_pointer : frame_pointer) + offset;
    return base == Base::kSavedInFrame ? *reinterpret_cast<const uintptr_t*>(address) : address;
  }

  const uintptr_t* ReturnSlot(uintptr_t frame_base) const {
    return return_offset != 0 ? reinterpret_cast<const uintptr_t*>(frame_base + return_offset)
                              : nullptr;
  }

  bool MayInline(uintptr_t function) const { return host != static_cast<uint32_t>(function); }

  // The defaults are for code without unwind tables: every frame is at least this large.
  uint32_t host = 0;  // The low bits of the address of the function whose code it is in.
  int32_t offset = 16;
  int32_t return_offset = 0;  // From the base.
  Base base = Base::kFromStackPointer;
};

// `call` has its stack pointer and return address. Needs signals blocked.
HookSite ReadHookSite(const LoadedImage& image, uintptr_t hook_return, uintptr_t frame_pointer,
                      ShadowCall call);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FRONTENDS_FUNCTIONS_HOOK_SITE_H_
