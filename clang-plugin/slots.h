// SPDX-License-Identifier: Apache-2.0
// Chooses each function's slot: the place in its caller's node where the entry probe looks for it.
// Two callees in one slot take turns going through the hook, which is slower but still exact.
#ifndef CALLSPAN_CLANG_PLUGIN_SLOTS_H_
#define CALLSPAN_CLANG_PLUGIN_SLOTS_H_

#include <cstdint>
#include <vector>

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class Function;
}

namespace callspan::plugin {

// One slot for each of `functions`, which are all those of a module that get probes.
std::vector<uint16_t> AssignSlots(llvm::ArrayRef<llvm::Function*> functions);

}  // namespace callspan::plugin

#endif  // CALLSPAN_CLANG_PLUGIN_SLOTS_H_
