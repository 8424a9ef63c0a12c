// SPDX-License-Identifier: Apache-2.0
// The call paths that the page refers to by number: the nodes of the profile, then any that only
// the timeline has, as when recursion is folded or a frame between two others is not timed.
#ifndef CALLSPAN_TOOLS_PAGE_PATHS_H_
#define CALLSPAN_TOOLS_PAGE_PATHS_H_

#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "tools/profile/profile.h"

namespace callspan::page {

class Paths {
 public:
  using Step = std::pair<NodeId, FunctionId>;  // The parent, and the function.

  // Finds or adds a path. `parent` is kNoNode at the top.
  NodeId Child(NodeId parent, FunctionId function) {
    const auto [entry, added] = ids_.try_emplace(Step(parent, function), steps_.size());
    if (added) steps_.push_back(entry->first);
    return entry->second;
  }

  // Adds the nodes of all groups, and returns the path of each.
  std::vector<NodeId> AddAll(const std::vector<Node>& nodes) {
    std::vector<NodeId> paths;
    paths.reserve(nodes.size());
    for (const Node& node : nodes) {
      paths.push_back(Child(node.parent == kNoNode ? kNoNode : paths[node.parent], node.function));
    }
    return paths;
  }

  const std::vector<Step>& steps() const { return steps_; }

 private:
  std::vector<Step> steps_;
  absl::flat_hash_map<Step, NodeId> ids_;
};

}  // namespace callspan::page

#endif  // CALLSPAN_TOOLS_PAGE_PATHS_H_
