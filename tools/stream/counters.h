// SPDX-License-Identifier: Apache-2.0
// The use of resources over time, as series to plot.
#ifndef CALLSPAN_TOOLS_STREAM_COUNTERS_H_
#define CALLSPAN_TOOLS_STREAM_COUNTERS_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/profile/profile.h"

namespace callspan {

struct CounterSeries {
  struct Step {
    uint64_t start_ns;
    uint64_t end_ns;
    double value;
  };

  const char* name;
  const char* unit;
  std::vector<Step> steps = {};  // Each starts where the one before it ends.
};

// The same series in the same order for every process; their steps may be none. `process` is an
// index into Profile::processes.
absl::StatusOr<std::vector<CounterSeries>> ReadCounterSeries(Profile& profile, uint32_t process);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_STREAM_COUNTERS_H_
