// SPDX-License-Identifier: Apache-2.0
// Gives time and paths to the calls that a budget left untimed. Their counts are exact by function.
// Their times, and for tallied ones their paths too, are estimated from samples.
#ifndef CALLSPAN_TOOLS_LOAD_UNTIMED_CALLS_H_
#define CALLSPAN_TOOLS_LOAD_UNTIMED_CALLS_H_

#include <cstdint>
#include <map>

#include "tools/load/thread_tree.h"
#include "tools/stream/sampled_frames.h"

namespace callspan {

// What all the threads of a process show of a tallied function. A brief thread may itself have no
// sample or timed call of it.
struct TalliedFunction {
  uint64_t calls = 0;
  uint64_t sampled_ns = 0;
  std::map<FunctionId, uint64_t> callers;  // How often each was seen.
};
using TallySurvey = std::map<FunctionId, TalliedFunction>;

TallySurvey SurveyTallies(const ProcessContext& process, const SampledFrames& frames);

void AddUntimedCalls(const ProcessContext& process, const TallySurvey& survey,
                     const SampledFrames& frames, uint32_t tree_id, ThreadTree& tree);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LOAD_UNTIMED_CALLS_H_
