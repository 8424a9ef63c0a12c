// SPDX-License-Identifier: Apache-2.0
#include "tools/totals/function_stats.h"

#include <algorithm>

namespace callspan {

std::vector<KeyedCosts> SumByKey(const std::vector<Node>& nodes, size_t key_count,
                                 absl::FunctionRef<uint32_t(const Node&)> key_of) {
  struct Progress {
    size_t row = ~size_t{0};
    NodeId counted_until = 0;
  };
  std::vector<Progress> progress(key_count);
  std::vector<KeyedCosts> rows;
  for (NodeId id = 0; id < nodes.size(); ++id) {
    const Node& node = nodes[id];
    const uint32_t key = key_of(node);
    auto& [row, counted_until] = progress[key];
    if (row >= rows.size() || rows[row].group != node.group) {
      row = rows.size();
      rows.push_back({node.group, key, {}});
    }
    Costs costs = node.costs;
    if (id < counted_until) costs.total = {};
    counted_until = std::max(counted_until, node.end);
    rows[row].costs += costs;
  }
  std::erase_if(rows, [](const KeyedCosts& row) { return row.costs.empty(); });
  return rows;
}

std::vector<KeyedCosts> FunctionCosts(const Profile& profile) {
  std::vector<KeyedCosts> rows = SumByKey(profile.nodes, profile.functions.size(),
                                          [](const Node& node) { return node.function; });
  std::ranges::stable_sort(rows, {}, [&](const KeyedCosts& row) {
    return std::pair(row.group, ~profile.has.TimeNs(row.costs.self));
  });
  return rows;
}

}  // namespace callspan
