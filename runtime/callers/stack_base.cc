// SPDX-License-Identifier: Apache-2.0
#include "runtime/callers/stack_base.h"

#include "runtime/callers/careful_walk.h"
#include "runtime/callers/quick_walk.h"
#include "runtime/os/exclusion.h"

namespace callspan::runtime {

uintptr_t StackBase(const Site& site) {
  QuickWalk quick(site);
  QuickWalk::Result result = QuickWalk::Result::kFrame;
  while (result == QuickWalk::Result::kFrame) result = quick.Next();
  if (result == QuickWalk::Result::kOutermost) return quick.frame();
  const SignalBlock block;
  CarefulWalk careful(site);
  uintptr_t frame = 0;
  while (careful.Next()) frame = careful.frame();
  return frame;
}

[[gnu::noinline]] uintptr_t OwnStackBase() {
  return StackBase({0, *static_cast<const uintptr_t*>(__builtin_frame_address(0)), 0,
                    reinterpret_cast<uintptr_t>(__builtin_dwarf_cfa()),
                    PlainAddress(reinterpret_cast<uintptr_t>(__builtin_return_address(0)))});
}

}  // namespace callspan::runtime
