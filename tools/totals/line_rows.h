// SPDX-License-Identifier: Apache-2.0
// The rows of `lines`.
#ifndef CALLSPAN_TOOLS_TOTALS_LINE_ROWS_H_
#define CALLSPAN_TOOLS_TOTALS_LINE_ROWS_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tools/profile/profile.h"
#include "tools/totals/line_costs.h"

namespace callspan {

struct LineChoice {
  bool call_sites = false;           // As for LineCosts.
  std::vector<bool> functions = {};  // For each function, whether to show it; empty for all.
};

// By falling self time. With no choice of functions, lines that cost nothing are left out.
std::vector<LineCost> ChooseLineRows(const Profile& profile, uint32_t group,
                                     const LineChoice& choice);

// The lines of one function in one file, for one group of threads.
struct FunctionLines {
  uint32_t group;
  FunctionId function;
  std::string file;
  std::map<uint32_t, Costs> lines = {};
  uint64_t time_ns = 0;
};

// The same rows by function, the one with the most time first.
std::vector<FunctionLines> ChooseFunctionLines(const Profile& profile, uint32_t group,
                                               const LineChoice& choice);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_TOTALS_LINE_ROWS_H_
