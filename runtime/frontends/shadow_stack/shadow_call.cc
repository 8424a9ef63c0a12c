// SPDX-License-Identifier: Apache-2.0
#include "runtime/frontends/shadow_stack/shadow_call.h"

#include "runtime/os/memory_reader.h"

namespace callspan::runtime {

bool ShadowCall::IsMappedAndIntact() const {
  uintptr_t word = 0;
  return return_slot == nullptr ||
         (MemoryReader().Read(reinterpret_cast<uintptr_t>(return_slot), &word) && IsIntact());
}

}  // namespace callspan::runtime
