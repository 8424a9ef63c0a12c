// SPDX-License-Identifier: Apache-2.0
#include "tools/profile/tree_builder.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace callspan {
namespace {

// Moves each node to its place, and those without one to the end.
void Permute(std::vector<Node>& nodes, std::vector<NodeId>& places, NodeId kept) {
  NodeId spare = kept;
  for (NodeId& place : places) {
    if (place == kNoNode) place = std::exchange(spare, NodeId{spare + 1});
  }
  for (NodeId id{}; id < nodes.size(); ++id) {
    while (places[id] != id) {
      const NodeId place = places[id];
      std::swap(nodes[id], nodes[place]);
      std::swap(places[id], places[place]);
    }
  }
  nodes.resize(kept);
}

}  // namespace

NodeId TreeBuilder::Child(uint32_t group, NodeId parent, FunctionId function) {
  const NodeId child = paths_.Child(parent, function, group);
  if (child == nodes_.next_id()) {
    if (nodes_.size() == nodes_.capacity())
      nodes_.reserve(std::max(2 * nodes_.size(), expected_size_));
    const uint32_t depth = parent == kNoNode ? 0 : nodes_[parent].depth + 1;
    nodes_.push_back({parent, {}, function, group, depth, false, {}});
  }
  return child;
}

TreeBuilder TreeBuilder::JoinGroups(const std::vector<Node>& nodes) {
  TreeBuilder tree;
  tree.Expect(nodes.size());
  std::vector<NodeId> joined;
  for (const Node& node : nodes) {
    const NodeId parent = node.parent == kNoNode ? kNoNode : joined[node.parent];
    joined.push_back(tree.Child(0, parent, node.function));
    tree[joined.back()].costs += node.costs;
    tree[joined.back()].unclosed |= node.unclosed;
  }
  return tree;
}

void TreeBuilder::SumTotals() {
  std::vector<bool> has_children(nodes_.size());
  for (size_t id = nodes_.size(); id-- > 0;) {
    Node& node = nodes_[id];
    node.costs.total += node.costs.self;
    if (node.costs.empty() && !node.unclosed && !has_children[id]) {
      node.function = kNoFunction;
    } else if (node.parent != kNoNode) {
      nodes_[node.parent].costs.total += node.costs.total;
      has_children[node.parent] = true;
    }
  }
}

std::vector<Node> TreeBuilder::Finish(const Figures& figures) && {
  paths_ = {};
  struct Sibling {
    uint32_t family;  // Zero at the top, else the parent plus one; so parents are placed first.
    uint32_t group;
    uint64_t time_rank;
    NodeId id;

    auto operator<=>(const Sibling&) const = default;
  };
  std::vector<Sibling> order;
  order.reserve(nodes_.size());
  // Until it is placed, a node's `end` is the size of its subtree.
  for (auto id = static_cast<uint32_t>(nodes_.size()); id-- > 0;) {
    Node& node = nodes_[id];
    if (node.function == kNoFunction) continue;
    ++node.end;
    if (node.parent != kNoNode)
      nodes_[node.parent].end = NodeId{nodes_[node.parent].end + node.end};
    order.push_back({node.parent + 1, node.group, ~figures.TimeNs(node.costs.total), NodeId{id}});
  }
  std::ranges::sort(order);

  std::vector<NodeId> places(nodes_.size(), kNoNode);
  uint32_t family = 0;
  uint32_t next = 0;
  for (const Sibling& sibling : order) {
    Node& node = nodes_[sibling.id];
    if (node.parent != kNoNode) node.parent = places[node.parent];
    if (sibling.family != family) next = node.parent + 1;
    family = sibling.family;
    places[sibling.id] = NodeId{next};
    next += node.end;
    node.end = NodeId{next};
  }
  Permute(nodes_, places, static_cast<NodeId>(order.size()));
  return std::move(nodes_);
}

}  // namespace callspan
