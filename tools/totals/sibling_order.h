// SPDX-License-Identifier: Apache-2.0
// The order of the callees of a call path: by the largest figure at or under each.
#ifndef CALLSPAN_TOOLS_TOTALS_SIBLING_ORDER_H_
#define CALLSPAN_TOOLS_TOTALS_SIBLING_ORDER_H_

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "tools/profile/profile.h"
#include "tools/totals/report_rows.h"

namespace callspan {

class SiblingOrder {
 public:
  // `nodes` are laid out as Profile::nodes. Both must outlive the order. A node that is not
  // `wanted` has the rank zero.
  SiblingOrder(const Profile& profile, const std::vector<Node>& nodes, SortKey sort,
               absl::FunctionRef<bool(const Node&)> wanted);

  // No node ranks above its parent. In an order by name, ranks go by total time.
  uint64_t RankOf(NodeId id) const { return ranks_[id]; }

  void Sort(std::vector<NodeId>& siblings) const;

 private:
  const Profile& profile_;
  const std::vector<Node>& nodes_;
  const bool by_name_;
  std::vector<uint64_t> ranks_;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_TOTALS_SIBLING_ORDER_H_
