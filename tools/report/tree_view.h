// SPDX-License-Identifier: Apache-2.0
// The `tree` view.
#ifndef CALLSPAN_TOOLS_REPORT_TREE_VIEW_H_
#define CALLSPAN_TOOLS_REPORT_TREE_VIEW_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "tools/base/json_writer.h"
#include "tools/profile/profile.h"
#include "tools/report/text_table.h"
#include "tools/totals/report_rows.h"

namespace callspan {

struct TreeOptions {
  bool callers = false;
  SortKey sort = SortKey::kTotal;
  std::vector<bool> functions = {};  // The ones at the top; empty for the whole tree.
  uint64_t levels = UINT64_MAX;
  double min_share = 0;     // Of the time, in or under.
  size_t limit = kNoLimit;  // For each group. The nodes that lead to the largest figures are kept.
};

std::string TreeText(const Profile& profile, const TreeOptions& options, const TextStyle& style);
void WriteTree(const Profile& profile, const TreeOptions& options, JsonWriter& json);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_REPORT_TREE_VIEW_H_
