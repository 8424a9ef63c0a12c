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
};

// Called with the fraction that is done, and returns whether to go on.
using PassProgress = absl::FunctionRef<bool(double)>;

// Gives the writer everything, and finishes it. Returns the number of markers left out.
absl::StatusOr<uint64_t> RunPass(Profile& profile, const Thinning& thinning, PassProgress progress,
                                 TimelineWriter& writer);

}  // namespace callspan::exports

#endif  // CALLSPAN_TOOLS_EXPORT_TIMELINE_PASS_H_
