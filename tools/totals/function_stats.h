// SPDX-License-Identifier: Apache-2.0
// Costs summed over call paths. Totals count recursion once.
#ifndef CALLSPAN_TOOLS_TOTALS_FUNCTION_STATS_H_
#define CALLSPAN_TOOLS_TOTALS_FUNCTION_STATS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "tools/profile/profile.h"

namespace callspan {

struct KeyedCosts {
  uint32_t group;
  uint32_t key;
  Costs costs;
};

// Sums the nodes of each group by a key below `key_count`. A node under another of the same key
// adds nothing to the total. Keys with no calls and no time are left out. The result is ordered by
// group.
std::vector<KeyedCosts> SumByKey(const std::vector<Node>& nodes, size_t key_count,
                                 absl::FunctionRef<uint32_t(const Node&)> key_of);

struct FunctionRow {
  uint32_t group;
  FunctionId function;
  Costs costs;
};

// By group, then by falling self time.
std::vector<FunctionRow> FunctionCosts(const Profile& profile);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_TOTALS_FUNCTION_STATS_H_
