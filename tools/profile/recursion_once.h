// SPDX-License-Identifier: Apache-2.0
// The rule by which totals count recursion once: the time under a call is in its total already, so
// a call of the same thing inside it adds nothing more.
#ifndef CALLSPAN_TOOLS_PROFILE_RECURSION_ONCE_H_
#define CALLSPAN_TOOLS_PROFILE_RECURSION_ONCE_H_

#include <algorithm>
#include <cstdint>

#include "tools/profile/costs.h"

namespace callspan {

// Follows the nodes of one function, edge or line, which must come in preorder. The subtree of
// each is the positions [begin, end).
class RecursionOnce {
 public:
  // Whether the node is under none of the earlier ones.
  bool IsOutermost(uint32_t begin, uint32_t end) {
    const bool outermost = begin >= counted_until_;
    counted_until_ = std::max(counted_until_, end);
    return outermost;
  }

  // What the node adds to the sum of them all.
  Costs Contribution(Costs costs, uint32_t begin, uint32_t end) {
    if (!IsOutermost(begin, end)) costs.total = {};
    return costs;
  }

 private:
  uint32_t counted_until_ = 0;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROFILE_RECURSION_ONCE_H_
