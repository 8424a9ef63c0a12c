// SPDX-License-Identifier: Apache-2.0
// The rows of `tree`: which call paths are shown, and in what order.
#ifndef CALLSPAN_TOOLS_TOTALS_TREE_ROWS_H_
#define CALLSPAN_TOOLS_TOTALS_TREE_ROWS_H_

#include <cstdint>
#include <vector>

#include "tools/profile/profile.h"
#include "tools/totals/report_rows.h"

namespace callspan {

struct TreeOptions {
  bool callers = false;
  SortKey sort = SortKey::kTotal;
  std::vector<bool> functions = {};  // The ones at the top; empty for the whole tree.
  uint64_t levels = UINT64_MAX;
  double min_share = 0;     // See HasShare.
  size_t limit = SIZE_MAX;  // For each group. The nodes that lead to the largest figures are kept.
};

struct TreeRow {
  uint32_t group;
  uint32_t depth;
  FunctionId function;
  bool unclosed;
  bool last_sibling;
  Costs costs;
};

struct TreeRows {
  std::vector<TreeRow> rows;  // By group, in preorder.
  size_t hidden = 0;          // By the limit.
};

// A tree of callers that had to be cut adds a warning to the profile.
TreeRows ChooseTreeRows(Profile& profile, const TreeOptions& options);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_TOTALS_TREE_ROWS_H_
