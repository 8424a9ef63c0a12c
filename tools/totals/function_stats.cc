// SPDX-License-Identifier: Apache-2.0
#include "tools/totals/function_stats.h"

#include <algorithm>

#include "tools/profile/recursion_once.h"

namespace callspan {

std::vector<KeyedCosts> SumByKey(const std::vector<Node>& nodes, size_t key_count,
                                 absl::FunctionRef<uint32_t(const Node&)> key_of) {
  struct Progress {
    size_t row = ~size_t{0};
    RecursionOnce recursion;
  };
  std::vector<Progress> progress(key_count);
  std::vector<KeyedCosts> rows;
  for (NodeId id{}; id < nodes.size(); ++id) {
    const Node& node = nodes[id];
    const uint32_t key = key_of(node);
    auto& [row, recursion] = progress[key];
    if (row >= rows.size() || rows[row].group != node.group) {
      row = rows.size();
      rows.push_back({node.group, key, {}});
    }
    rows[row].costs += recursion.Contribution(node.costs, id, node.end);
  }
  std::erase_if(rows, [](const KeyedCosts& row) { return row.costs.empty(); });
  for (KeyedCosts& row : rows) row.costs.share.Settle();
  return rows;
}

std::vector<FunctionRow> FunctionCosts(const Profile& profile) {
  const auto function_of = [](const Node& node) { return node.function; };
  std::vector<FunctionRow> rows;
  for (const KeyedCosts& sum : SumByKey(profile.nodes, profile.functions.size(), function_of)) {
    rows.push_back({sum.group, FunctionId{sum.key}, sum.costs});
  }
  std::ranges::stable_sort(rows, {}, [&](const FunctionRow& row) {
    return std::pair(row.group, ~profile.has.TimeNs(row.costs.self));
  });
  return rows;
}

}  // namespace callspan
