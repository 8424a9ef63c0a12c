// SPDX-License-Identifier: Apache-2.0
#include "tools/profile/fold_recursion.h"

#include "tools/profile/tree_builder.h"

namespace callspan {
namespace {

// Walks the original tree, and keeps the folded path of the current node.
class Folder {
 public:
  Folder(FoldRecursion how, size_t function_count)
      : how_(how), position_(function_count), open_calls_(function_count) {}

  // Returns the folded node that a call of `function` belongs to.
  NodeId Enter(uint32_t group, FunctionId function, TreeBuilder& tree) {
    const uint32_t names = Names() + (open_calls_[function]++ == 0 ? 1 : 0);
    if (path_.size() == length_) path_.emplace_back();
    uint32_t& position = position_[function];
    undo_.push_back({function, length_, position, path_[length_]});
    if (position < length_ && path_[position].function == function && MayFoldTo(position)) {
      length_ = position + 1;
    } else {
      const NodeId parent = length_ == 0 ? kNoNode : path_[length_ - 1].node;
      path_[length_] = {tree.Child(group, parent, function), function, names};
      position = length_++;
    }
    return path_[length_ - 1].node;
  }

  void LeaveUntil(uint32_t depth) {
    for (; undo_.size() > depth; undo_.pop_back()) {
      const Undo& undo = undo_.back();
      --open_calls_[undo.function];
      length_ = undo.length;
      position_[undo.function] = undo.position;
      path_[length_] = undo.overwritten;
    }
  }

 private:
  struct Step {
    NodeId node = kNoNode;
    FunctionId function = kNoFunction;
    uint32_t names = 0;  // How many different functions the path has up to here.
  };

  struct Undo {
    FunctionId function;
    uint32_t length;
    uint32_t position;
    Step overwritten;
  };

  uint32_t Names() const { return length_ == 0 ? 0 : path_[length_ - 1].names; }

  bool MayFoldTo(uint32_t position) const {
    if (how_ == FoldRecursion::kDirect) return position + 1 == length_;
    return how_ == FoldRecursion::kFull || path_[position].names == Names();
  }

  const FoldRecursion how_;
  std::vector<Step> path_;  // Steps from `length_` on are kept for LeaveUntil.
  uint32_t length_ = 0;
  std::vector<uint32_t> position_;  // Where each function was last put on the path.
  std::vector<uint32_t> open_calls_;
  std::vector<Undo> undo_;
};

}  // namespace

void FoldRecursiveNodes(FoldRecursion how, Profile& profile) {
  if (how == FoldRecursion::kNone) return;
  TreeBuilder tree;
  tree.Expect(profile.nodes.size());
  Folder folder(how, profile.functions.size());
  for (const Node& node : profile.nodes) {
    folder.LeaveUntil(node.depth);
    Node& folded = tree[folder.Enter(node.group, node.function, tree)];
    folded.costs += node.costs.WithoutTotal();
    folded.unclosed |= node.unclosed;
  }
  tree.SumTotals();
  profile.nodes = std::move(tree).Finish(profile.has);
}

}  // namespace callspan
