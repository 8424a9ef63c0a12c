// SPDX-License-Identifier: Apache-2.0
#include "tools/totals/sibling_order.h"

#include <algorithm>

namespace callspan {

SiblingOrder::SiblingOrder(const Profile& profile, const std::vector<Node>& nodes, SortKey sort,
                           absl::FunctionRef<bool(const Node&)> wanted)
    : profile_(profile), nodes_(nodes), by_name_(sort == SortKey::kName), ranks_(nodes.size()) {
  const SortKey key = by_name_ ? SortKey::kTotal : sort;
  for (size_t id = nodes.size(); id-- > 0;) {
    const Node& node = nodes[id];
    if (!wanted(node)) continue;
    ranks_[id] = std::max(ranks_[id], SortValue(profile.has, node.costs, key));
    if (node.parent != kNoNode) ranks_[node.parent] = std::max(ranks_[node.parent], ranks_[id]);
  }
}

void SiblingOrder::Sort(std::vector<NodeId>& siblings) const {
  std::ranges::sort(siblings, [&](NodeId a, NodeId b) {
    if (!by_name_ && ranks_[a] != ranks_[b]) return ranks_[a] > ranks_[b];
    return profile_.functions[nodes_[a].function].label <
           profile_.functions[nodes_[b].function].label;
  });
}

}  // namespace callspan
