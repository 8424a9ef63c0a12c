// SPDX-License-Identifier: Apache-2.0
// Tells a sample that fell in one of the pass's inline probes. What those cost depends on the
// program's caches and branches, so only samples can measure it.
#ifndef CALLSPAN_RUNTIME_SAMPLER_INLINE_PROBES_H_
#define CALLSPAN_RUNTIME_SAMPLER_INLINE_PROBES_H_

#include <stdint.h>

#include "runtime/os/memory_reader.h"

namespace callspan::runtime {

// Judges by the code around the address, so it may be off by an instruction at either end.
bool IsInInlineProbe(MemoryReader& memory, uintptr_t address);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_SAMPLER_INLINE_PROBES_H_
