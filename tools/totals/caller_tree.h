// SPDX-License-Identifier: Apache-2.0
// The call tree upside down.
#ifndef CALLSPAN_TOOLS_TOTALS_CALLER_TREE_H_
#define CALLSPAN_TOOLS_TOTALS_CALLER_TREE_H_

#include <cstdint>
#include <vector>

#include "tools/profile/profile.h"

namespace callspan {

// Laid out as Profile::nodes. Each function is at the top, with its callers as children; a node has
// the part of the top function's costs that came through that chain of callers.
//
// `functions` says which are at the top, or is empty for all. The whole tree grows with the square
// of the depth, so a very large one stops short of `max_levels`, with a warning in the profile.
std::vector<Node> CallerTree(Profile& profile, const std::vector<bool>& functions = {},
                             uint64_t max_levels = UINT64_MAX);

// The profile's subtrees under the outermost calls of these functions, merged.
std::vector<Node> FocusedTree(const Profile& profile, const std::vector<bool>& functions);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_TOTALS_CALLER_TREE_H_
