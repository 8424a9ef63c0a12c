// SPDX-License-Identifier: Apache-2.0
// The places at which a thread allocated.
#ifndef CALLSPAN_TOOLS_RECORDING_ALLOCATIONS_H_
#define CALLSPAN_TOOLS_RECORDING_ALLOCATIONS_H_

#include <cstdint>
#include <vector>

#include "runtime/format/allocations.h"
#include "tools/recording/process_reader.h"

namespace callspan {

// By id, so the first is a blank. Each parent is lower than its child.
std::vector<format::AllocationFrame> ReadAllocationFrames(const ProcessReader& reader,
                                                          uint32_t tree);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_ALLOCATIONS_H_
