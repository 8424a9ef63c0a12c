// SPDX-License-Identifier: Apache-2.0
#include "tools/totals/caller_tree.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "tools/profile/recursion_once.h"
#include "tools/profile/tree_builder.h"

namespace callspan {
namespace {

// The result may have as many nodes as the profile, and take kStepsPerNode steps for each, plus
// these.
constexpr size_t kSpareNodes = 1'000'000;
constexpr size_t kSpareSteps = 20'000'000;
constexpr size_t kStepsPerNode = 8;

// A walk from one node of the profile up to its outermost caller.
struct Climb {
  NodeId origin;
  NodeId next;     // The profile's node that it visits next.
  NodeId reached;  // In the result.
};

}  // namespace

std::vector<Node> CallerTree(Profile& profile, const std::vector<bool>& functions,
                             uint64_t max_levels) {
  const std::vector<Node>& nodes = profile.nodes;
  std::vector<Climb> climbs;
  for (NodeId id{}; id < nodes.size(); ++id) {
    const bool wanted = functions.empty() || functions[nodes[id].function];
    if (wanted && !nodes[id].costs.empty()) climbs.push_back({id, id, kNoNode});
  }
  TreeBuilder tree;
  std::vector<RecursionOnce> recursion;  // By node of the result.
  size_t steps = 0;
  for (uint64_t level = 0; level < max_levels && !climbs.empty(); ++level) {
    if (tree.size() > kSpareNodes + nodes.size() ||
        steps > kSpareSteps + kStepsPerNode * nodes.size()) {
      profile.warnings.Add(
          WarningCode::kCallersCut,
          absl::StrCat("the tree of callers is cut at ", level,
                       " levels, for its size: narrow it with --function or --fold-recursion"));
      break;
    }
    for (Climb& climb : climbs) {
      const Node& origin = nodes[climb.origin];
      climb.reached = tree.Child(origin.group, climb.reached, nodes[climb.next].function);
      climb.next = nodes[climb.next].parent;
      recursion.resize(tree.size());
      tree[climb.reached].costs +=
          recursion[climb.reached].Contribution(origin.costs, climb.origin, origin.end);
    }
    // The top has all the paths of its function.
    for (NodeId id{}; level == 0 && id < tree.size(); ++id) tree[id].costs.share.Settle();
    steps += climbs.size();
    std::erase_if(climbs, [](const Climb& climb) { return climb.next == kNoNode; });
  }
  return std::move(tree).Finish(profile.has);
}

std::vector<Node> FocusedTree(const Profile& profile, const std::vector<bool>& functions) {
  TreeBuilder tree;
  std::vector<NodeId> moved(profile.nodes.size(), kNoNode);
  for (NodeId id{}; id < profile.nodes.size(); ++id) {
    const Node& node = profile.nodes[id];
    const NodeId parent = node.parent == kNoNode ? kNoNode : moved[node.parent];
    if (parent == kNoNode && !functions[node.function]) continue;
    moved[id] = tree.Child(node.group, parent, node.function);
    tree[moved[id]].costs += node.costs;
    tree[moved[id]].unclosed |= node.unclosed;
  }
  return std::move(tree).Finish(profile.has);
}

}  // namespace callspan
