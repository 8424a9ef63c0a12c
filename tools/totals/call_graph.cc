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
  const auto key_of = [&](const Node& node) {
    const FunctionId caller =
        node.parent == kNoNode ? kNoFunction : profile.nodes[node.parent].function;
    const auto [key, added] = keys.try_emplace({caller, node.function}, ends.size());
    if (added) ends.push_back(key->first);
    return key->second;
  };
  std::vector<Edge> edges;
  for (const KeyedCosts& row : SumByKey(profile.nodes, profile.nodes.size(), key_of)) {
    edges.push_back({row.group, ends[row.key].first, ends[row.key].second, row.costs});
  }
  std::ranges::stable_sort(edges, {}, [&](const Edge& edge) {
    return std::pair(edge.group, ~profile.has.TimeNs(edge.costs.total));
  });
  return edges;
}

}  // namespace callspan
