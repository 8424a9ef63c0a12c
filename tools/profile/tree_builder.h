// SPDX-License-Identifier: Apache-2.0
// Collects call paths in any order, and lays them out as Profile::nodes is.
#ifndef CALLSPAN_TOOLS_PROFILE_TREE_BUILDER_H_
#define CALLSPAN_TOOLS_PROFILE_TREE_BUILDER_H_

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "tools/profile/profile.h"

namespace callspan {

class TreeBuilder {
 public:
  // Finds or adds a node. `parent` is kNoNode at the top of the group.
  NodeId Child(uint32_t group, NodeId parent, FunctionId function);

  Node& operator[](NodeId id) { return nodes_[id]; }
  size_t size() const { return nodes_.size(); }

  // Sets each node's total from the self figures, and drops the subtrees that hold nothing.
  void SumTotals();
  // Ids change.
  std::vector<Node> Finish(const Figures& figures) &&;

 private:
  std::vector<Node> nodes_;
  // The key is the parent, or the group with kTopBit, and the function.
  absl::flat_hash_map<std::pair<uint32_t, FunctionId>, NodeId> children_;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROFILE_TREE_BUILDER_H_
