// SPDX-License-Identifier: Apache-2.0
// Remembers the rules of recent addresses, since most of a stack is the same from one sample to the
// next. Shared by all threads, and free of locks.
#ifndef CALLSPAN_RUNTIME_UNWIND_RULE_CACHE_H_
#define CALLSPAN_RUNTIME_UNWIND_RULE_CACHE_H_

#include <stdint.h>

#include "runtime/modules/mappings.h"
#include "runtime/unwind/frame_rules.h"

namespace callspan::runtime {

// As FindFrameRules.
bool FindCachedFrameRules(MemoryReader& memory, const Mapping& mapping, uintptr_t address,
                          FrameRules* rules);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_UNWIND_RULE_CACHE_H_
