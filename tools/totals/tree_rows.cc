// SPDX-License-Identifier: Apache-2.0
#include "tools/totals/tree_rows.h"

#include <algorithm>
#include <functional>
#include <string>
#include <tuple>

#include "tools/totals/caller_tree.h"

namespace callspan {
namespace {

struct Line {
  NodeId node;
  bool last_sibling;
};

// Chooses and orders the nodes to show.
class Outline {
 public:
  Outline(Profile& profile, const TreeOptions& options) : profile_(profile), options_(options) {
    if (options.callers) {
      own_nodes_ = CallerTree(profile, options.functions, options.levels);
    } else if (!options.functions.empty()) {
      own_nodes_ = FocusedTree(profile, options.functions);
    } else {
      nodes_ = &profile.nodes;
    }
    SetRanks();
    for (NodeId begin{}, end{}; begin < nodes().size(); begin = end) {
      while (end < nodes().size() && nodes()[end].group == nodes()[begin].group)
        end = nodes()[end].end;
      Choose(begin, end);
      AddLines(begin, end);
    }
  }

  const std::vector<Node>& nodes() const { return *nodes_; }
  const std::vector<Line>& lines() const { return lines_; }
  size_t hidden() const { return hidden_; }

 private:
  void SetRanks() {
    const SortKey key = options_.sort == SortKey::kName ? SortKey::kTotal : options_.sort;
    ranks_.resize(nodes().size());
    shown_.resize(nodes().size());
    for (size_t id = nodes().size(); id-- > 0;) {
      const Node& node = nodes()[id];
      if (!PassesCutOffs(node)) continue;
      ranks_[id] = std::max(ranks_[id], SortValue(profile_.has, node.costs, key));
      if (node.parent != kNoNode) ranks_[node.parent] = std::max(ranks_[node.parent], ranks_[id]);
    }
  }

  bool PassesCutOffs(const Node& node) const {
    return node.depth < options_.levels &&
           HasShare(profile_.has, options_.sort, node.costs, profile_.groups[node.group].costs,
                    options_.min_share);
  }

  // No node ranks above its parent, so the chosen ones are connected.
  void Choose(NodeId begin, NodeId end) {
    std::vector<NodeId> chosen;
    for (NodeId id = begin; id < end; ++id) {
      if (PassesCutOffs(nodes()[id])) chosen.push_back(id);
    }
    if (chosen.size() > options_.limit) {
      std::ranges::nth_element(
          chosen, chosen.begin() + static_cast<ptrdiff_t>(options_.limit), {}, [&](NodeId id) {
            return std::tuple(~ranks_[id], nodes()[id].depth, ~nodes()[id].costs.calls, id);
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
      PushSiblings(NodeId{id + 1}, nodes()[id].end, pending);
    }
  }

  // The one to come first goes on top.
  void PushSiblings(NodeId begin, NodeId end, std::vector<Line>& pending) const {
    const size_t bottom = pending.size();
    for (NodeId id = begin; id < end; id = nodes()[id].end) {
      if (shown_[id]) pending.push_back({id, false});
    }
    if (pending.size() == bottom) return;
    std::ranges::sort(pending.begin() + static_cast<ptrdiff_t>(bottom), pending.end(),
                      std::greater(), [&](const Line& line) {
                        return std::tuple<uint64_t, const std::string&>(
                            options_.sort == SortKey::kName ? 0 : ~ranks_[line.node],
                            profile_.functions[nodes()[line.node].function].label);
                      });
    pending[bottom].last_sibling = true;
  }

  const Profile& profile_;
  const TreeOptions& options_;
  std::vector<Node> own_nodes_;
  const std::vector<Node>* nodes_ = &own_nodes_;
  std::vector<uint64_t> ranks_;  // The largest figure in each subtree.
  std::vector<bool> shown_;
  std::vector<Line> lines_;
  size_t hidden_ = 0;
};

}  // namespace

TreeRows ChooseTreeRows(Profile& profile, const TreeOptions& options) {
  const Outline outline(profile, options);
  TreeRows tree = {{}, outline.hidden()};
  tree.rows.reserve(outline.lines().size());
  for (const Line& line : outline.lines()) {
    const Node& node = outline.nodes()[line.node];
    tree.rows.push_back(
        {node.group, node.depth, node.function, node.unclosed, line.last_sibling, node.costs});
  }
  return tree;
}

}  // namespace callspan
