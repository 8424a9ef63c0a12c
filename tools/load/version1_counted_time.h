// SPDX-License-Identifier: Apache-2.0
// Gives time to the counted calls in a file of version 1. A sample names the thread's node and the
// code that was running: the first gives the path, and the second corrects the last step of it,
// since a function's first and last instructions lie outside its probes. Samples that fell in the
// probes say what counting cost.
#ifndef CALLSPAN_TOOLS_LOAD_VERSION1_COUNTED_TIME_H_
#define CALLSPAN_TOOLS_LOAD_VERSION1_COUNTED_TIME_H_

#include <cstdint>

#include "tools/load/code_names.h"
#include "tools/load/thread_tree.h"
#include "tools/stream/sampled_frames.h"

namespace callspan {

// In count mode the samples are the times. Under a budget they share out the measured self time of
// each timed node between it and the counted nodes below it, in the proportions that they would
// have without probes.
void AddVersion1CountedTime(const ProcessContext& process, const SampledFrames& frames,
                            CodeNames& names, uint32_t tree_id, ThreadTree& tree);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LOAD_VERSION1_COUNTED_TIME_H_
