// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TOOLS_PAGE_COUNTERS_H_
#define CALLSPAN_TOOLS_PAGE_COUNTERS_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/profile/profile.h"

namespace callspan::page {

// The use of one resource by all processes, in steps of time.
struct Counter {
  const char* name;
  const char* unit;
  std::vector<uint64_t> end_ns;
  std::vector<double> values;  // Each holds until its end, from the end before.
};

// Those that are ever above zero.
absl::StatusOr<std::vector<Counter>> ReadCounters(Profile& profile);

}  // namespace callspan::page

#endif  // CALLSPAN_TOOLS_PAGE_COUNTERS_H_
