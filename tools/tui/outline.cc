// SPDX-License-Identifier: Apache-2.0
#include "tools/tui/outline.h"

#include <algorithm>
#include <utility>

#include "absl/hash/hash.h"
#include "tools/totals/caller_tree.h"

namespace callspan::tui {
namespace {

// A path opens by itself if it leads to at least one part in this many of the largest figure.
constexpr uint64_t kPartsOfLargest = 10;
constexpr uint32_t kDeepestOpenByItself = 24;
// Each level of callers takes a pass over the function's paths, so a large tree starts with few.
constexpr size_t kLargeTreeNodes = 100'000;
constexpr uint32_t kOpenCallersInLargeTree = 1;

std::vector<Node> CallersOf(Profile& profile, FunctionId function, uint64_t levels) {
  if (function == kNoFunction) return {};
  std::vector<bool> top(profile.functions.size());
  top[function] = true;
  return CallerTree(profile, top, levels);
}

}  // namespace

Outline::Outline(std::shared_ptr<Profile> profile, SortKey sort, FunctionId callers_of,
                 uint64_t levels)
    : profile_(std::move(profile)),
      sort_(sort),
      callers_of_(callers_of),
      levels_(levels),
      callers_(CallersOf(*profile_, callers_of, levels)),
      order_(*profile_, nodes(), sort, [](const Node&) { return true; }) {
  for (NodeId id{}; id < nodes().size(); id = nodes()[id].end)
    largest_rank_ = std::max(largest_rank_, order_.RankOf(id));
}

bool Outline::OpensByItself(NodeId id) const {
  const bool costly = callers_of_ != kNoFunction && profile_->nodes.size() > kLargeTreeNodes;
  return nodes()[id].depth < (costly ? kOpenCallersInLargeTree : kDeepestOpenByItself) &&
         order_.RankOf(id) > largest_rank_ / kPartsOfLargest;
}

std::vector<OutlineRow> Outline::Rows(const Folds& folds) const {
  struct Pending {
    NodeId node;
    PathKey parent;
    bool all_open;
  };
  std::vector<Pending> pending;
  const auto push_siblings = [&](NodeId begin, NodeId end, PathKey parent, bool all_open) {
    std::vector<NodeId> siblings;
    for (NodeId id = begin; id < end; id = nodes()[id].end) siblings.push_back(id);
    order_.Sort(siblings);
    for (auto id = siblings.rbegin(); id != siblings.rend(); ++id)
      pending.push_back({*id, parent, all_open});
  };
  std::vector<OutlineRow> rows;
  push_siblings({}, static_cast<NodeId>(nodes().size()), 0, false);
  while (!pending.empty()) {
    const auto [id, parent, under_all_open] = pending.back();
    pending.pop_back();
    const PathKey key = absl::HashOf(parent, LabelOf(id));
    const auto chosen = folds.find(key);
    const Fold usual = under_all_open || OpensByItself(id) ? Fold::kOpen : Fold::kClosed;
    const Fold fold = chosen == folds.end() ? usual : chosen->second;
    rows.push_back({key, id, fold != Fold::kClosed && HasChildren(id)});
    if (rows.back().open)
      push_siblings(NodeId{id + 1}, nodes()[id].end, key, under_all_open || fold == Fold::kAllOpen);
  }
  return rows;
}

PathKey Outline::Reveal(NodeId id, Folds& folds) const {
  std::vector<NodeId> path;
  for (NodeId at = id; at != kNoNode; at = nodes()[at].parent) path.push_back(at);
  PathKey key = 0;
  for (auto at = path.rbegin(); at != path.rend(); ++at) {
    key = absl::HashOf(key, LabelOf(*at));
    if (*at != id && folds[key] == Fold::kClosed) folds[key] = Fold::kOpen;
  }
  return key;
}

}  // namespace callspan::tui
