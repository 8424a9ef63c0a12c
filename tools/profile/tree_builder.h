// SPDX-License-Identifier: Apache-2.0
// Collects call paths in any order, and lays them out as Profile::nodes is.
#ifndef CALLSPAN_TOOLS_PROFILE_TREE_BUILDER_H_
#define CALLSPAN_TOOLS_PROFILE_TREE_BUILDER_H_

#include <cstdint>
#include <vector>

#include "tools/profile/path_table.h"
#include "tools/profile/profile.h"

namespace callspan {

class TreeBuilder {
 public:
  // Finds or adds a node. `parent` is kNoNode at the top of the group.
  NodeId Child(uint32_t group, NodeId parent, FunctionId function);

  // Says that up to `count` more nodes are coming, so that they are moved at most once. Nodes that
  // are being moved are in memory twice, while room that stays unused takes none.
  void Expect(size_t count) { expected_size_ = nodes_.size() + count; }
  Node& operator[](NodeId id) { return nodes_[id]; }
  size_t size() const { return nodes_.size(); }
  const std::vector<Node>& nodes() const { return nodes_; }

  // The nodes of all groups, summed into group zero.
  static TreeBuilder JoinGroups(const std::vector<Node>& nodes);

  // Sets each node's total from the self figures, and drops the subtrees that hold nothing.
  void SumTotals();
  // Puts the nodes in preorder, which changes their ids.
  std::vector<Node> Finish(const Figures& figures) &&;

 private:
  IdVector<NodeId, Node> nodes_;
  PathTable<NodeId> paths_;
  size_t expected_size_ = 0;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROFILE_TREE_BUILDER_H_
