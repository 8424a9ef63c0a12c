// SPDX-License-Identifier: Apache-2.0
// One pass over the timelines of all threads.
#ifndef CALLSPAN_TOOLS_EXPORT_TIMELINE_PASS_H_
#define CALLSPAN_TOOLS_EXPORT_TIMELINE_PASS_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "tools/export/timeline_writer.h"

namespace callspan::exports {

// What is left out of a timeline.
struct Thinning {
  uint64_t min_ns = 0;
  uint64_t marker_bytes = ~uint64_t{0};  // Markers end when they have taken this much.
  uint32_t max_depth = ~uint32_t{0};
};

struct LeftOut {
  uint64_t markers = 0;
  uint64_t deep_calls = 0;
};

// Called with the fraction that is done, and returns whether to go on.
using PassProgress = absl::FunctionRef<bool(double)>;

// Gives the writer everything, and finishes it.
absl::StatusOr<LeftOut> RunPass(Profile& profile, const Thinning& thinning, PassProgress progress,
                                TimelineWriter& writer);

}  // namespace callspan::exports

#endif  // CALLSPAN_TOOLS_EXPORT_TIMELINE_PASS_H_
