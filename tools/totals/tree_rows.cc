// SPDX-License-Identifier: Apache-2.0
#include "tools/totals/tree_rows.h"

#include <algorithm>
#include <tuple>

#include "tools/totals/caller_tree.h"
#include "tools/totals/sibling_order.h"

namespace callspan {
namespace {

struct Line {
  NodeId node;
  bool last_sibling;
};

// Chooses and orders the nodes to show.
class Outline {
 public:
  // `nodes` must outlive the outline.
  Outline(const Profile& profile, const std::vector<Node>& nodes, const TreeOptions& options)
      : profile_(profile),
        nodes_(nodes),
        options_(options),
        order_(profile, nodes, options.sort, [&](const Node& node) { return PassesCutOffs(node); }),
        shown_(nodes.size()) {
    for (NodeId begin{}, end{}; begin < nodes_.size(); begin = end) {
      while (end < nodes_.size() && nodes_[end].group == nodes_[begin].group) end = nodes_[end].end;
      Choose(begin, end);
      AddLines(begin, end);
    }
  }

  const std::vector<Line>& lines() const { return lines_; }
  size_t hidden() const { return hidden_; }

 private:
  bool PassesCutOffs(const Node& node) const {
    return node.depth < options_.levels &&
           HasShare(profile_.has, options_.sort, node.costs, profile_.groups[node.group].costs,
                    options_.min_share);
  }

  // No node ranks above its parent, so the chosen ones are connected.
  void Choose(NodeId begin, NodeId end) {
    std::vector<NodeId> chosen;
    for (NodeId id = begin; id < end; ++id) {
      if (PassesCutOffs(nodes_[id])) chosen.push_back(id);
    }
    if (chosen.size() > options_.limit) {
      std::ranges::nth_element(
          chosen, chosen.begin() + static_cast<ptrdiff_t>(options_.limit), {}, [&](NodeId id) {
            return std::tuple(~order_.RankOf(id), nodes_[id].depth, ~nodes_[id].costs.calls, id);
          });
      hidden_ += chosen.size() - options_.limit;
      chosen.resize(options_.limit);
    }
    for (const NodeId id : chosen) shown_[id] = true;
  }

  void AddLines(NodeId begin, NodeId end) {
    std::vector<Line> pending;
    PushSiblings(begin, end, pending);
    while (!pending.empty()) {
      const NodeId id = lines_.emplace_back(pending.back()).node;
      pending.pop_back();
      PushSiblings(NodeId{id + 1}, nodes_[id].end, pending);
    }
  }

  // The one to come first goes on top.
  void PushSiblings(NodeId begin, NodeId end, std::vector<Line>& pending) const {
    std::vector<NodeId> siblings;
    for (NodeId id = begin; id < end; id = nodes_[id].end) {
      if (shown_[id]) siblings.push_back(id);
    }
    order_.Sort(siblings);
    for (size_t i = siblings.size(); i-- > 0;)
      pending.push_back({siblings[i], i + 1 == siblings.size()});
  }

  const Profile& profile_;
  const std::vector<Node>& nodes_;
  const TreeOptions& options_;
  const SiblingOrder order_;
  std::vector<bool> shown_;
  std::vector<Line> lines_;
  size_t hidden_ = 0;
};

}  // namespace

TreeRows ChooseTreeRows(Profile& profile, const TreeOptions& options) {
  std::vector<Node> rearranged;
  if (options.callers) {
    rearranged = CallerTree(profile, options.functions, options.levels);
  } else if (!options.functions.empty()) {
    rearranged = FocusedTree(profile, options.functions);
  }
  const std::vector<Node>& nodes =
      options.callers || !options.functions.empty() ? rearranged : profile.nodes;
  const Outline outline(profile, nodes, options);
  TreeRows tree = {{}, outline.hidden()};
  tree.rows.reserve(outline.lines().size());
  for (const Line& line : outline.lines()) {
    const Node& node = nodes[line.node];
    tree.rows.push_back(
        {node.group, node.depth, node.function, node.unclosed, line.last_sibling, node.costs});
  }
  return tree;
}

}  // namespace callspan
