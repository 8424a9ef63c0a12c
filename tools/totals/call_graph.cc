// SPDX-License-Identifier: Apache-2.0
#include "tools/totals/call_graph.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "tools/totals/function_stats.h"

namespace callspan {

std::vector<Edge> CallEdges(const Profile& profile) {
  using Ends = std::pair<FunctionId, FunctionId>;
  absl::flat_hash_map<Ends, uint32_t> keys;
  std::vector<Ends> ends;
  std::vector<bool> estimated(profile.nodes.size());
  const auto key_of = [&](const Node& node) {
    const FunctionId caller =
        node.parent == kNoNode ? kNoFunction : profile.nodes[node.parent].function;
    const auto [key, added] = keys.try_emplace({caller, node.function}, ends.size());
    if (added) ends.push_back(key->first);
    if (node.costs.share.estimated) estimated[key->second] = true;
    return key->second;
  };
  std::vector<Edge> edges;
  for (const KeyedCosts& row : SumByKey(profile.nodes, profile.nodes.size(), key_of)) {
    edges.push_back({row.group, ends[row.key].first, ends[row.key].second, row.costs});
    edges.back().costs.share.estimated = estimated[row.key];
  }
  std::ranges::stable_sort(edges, {}, [&](const Edge& edge) {
    return std::pair(edge.group, ~profile.has.TimeNs(edge.costs.total));
  });
  return edges;
}

}  // namespace callspan
