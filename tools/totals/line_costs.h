// SPDX-License-Identifier: Apache-2.0
// What each source line cost, in sample and lines modes.
#ifndef CALLSPAN_TOOLS_TOTALS_LINE_COSTS_H_
#define CALLSPAN_TOOLS_TOTALS_LINE_COSTS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "tools/profile/profile.h"

namespace callspan {

struct LineCost {
  // kNoFunction in the row of a thread, which has its samples in which no frame had source.
  FunctionId function = kNoFunction;
  uint32_t thread = 0;  // For such a row, an index into Profile::threads.
  std::string file = {};
  uint32_t line = 0;
  Costs costs = {};  // `calls` are hits; `total` has the callees.
};

// An error with the remedy unless the profile has lines.
absl::Status RequireLines(const Profile& profile);

// One row for each line of each function, by falling self time. Self time includes callees that
// have no source. With `call_sites`, it is instead the time in the functions that the line calls.
// Profile::source_stamps has the stamp for LoadSource.
std::vector<LineCost> LineCosts(const Profile& profile, bool call_sites = false);

// For a recording without lines: each function's costs, at its first line.
std::vector<LineCost> FunctionsAsLines(const Profile& profile);

// As LineCosts, for one thread of a profile that is split by thread.
std::vector<LineCost> ThreadLineCosts(const Profile& profile, uint32_t thread, bool call_sites);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_TOTALS_LINE_COSTS_H_
