// SPDX-License-Identifier: Apache-2.0
// A call tree in the order of `tree`, of which only the rows that are unfolded are worked out.
#ifndef CALLSPAN_TOOLS_TUI_OUTLINE_H_
#define CALLSPAN_TOOLS_TUI_OUTLINE_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "tools/totals/sibling_order.h"

namespace callspan::tui {

// A hash of the labels on a path, so it holds when the recording is read again.
using PathKey = uint64_t;

enum class Fold : uint8_t { kClosed, kOpen, kAllOpen };
// What the user has chosen. Other paths are open if they lead to a good part of the whole.
using Folds = absl::flat_hash_map<PathKey, Fold>;

struct OutlineRow {
  PathKey key;
  NodeId node;
  bool open;
};

class Outline {
 public:
  // The tree of calls; or, if `callers_of` is a function, so many levels of its callers.
  Outline(std::shared_ptr<Profile> profile, SortKey sort, FunctionId callers_of, uint64_t levels);
  Outline(const Outline&) = delete;

  const std::shared_ptr<Profile>& profile() const { return profile_; }
  SortKey sort() const { return sort_; }
  FunctionId callers_of() const { return callers_of_; }
  uint64_t levels() const { return levels_; }
  const std::vector<Node>& nodes() const {
    return callers_of_ == kNoFunction ? profile_->nodes : callers_;
  }
  const std::string& LabelOf(NodeId id) const {
    return profile_->functions[nodes()[id].function].label;
  }
  bool HasChildren(NodeId id) const { return nodes()[id].end > id + 1; }

  std::vector<OutlineRow> Rows(const Folds& folds) const;
  // Opens what the node is under, and returns its key.
  PathKey Reveal(NodeId id, Folds& folds) const;

 private:
  bool OpensByItself(NodeId id) const;

  const std::shared_ptr<Profile> profile_;
  const SortKey sort_;
  const FunctionId callers_of_;
  const uint64_t levels_;
  const std::vector<Node> callers_;
  const SiblingOrder order_;
  uint64_t largest_rank_ = 0;
};

}  // namespace callspan::tui

#endif  // CALLSPAN_TOOLS_TUI_OUTLINE_H_
