// SPDX-License-Identifier: Apache-2.0
// Finding call paths by the name of their last function, the heaviest first.
#ifndef CALLSPAN_TOOLS_TUI_PATH_SEARCH_H_
#define CALLSPAN_TOOLS_TUI_PATH_SEARCH_H_

#include <string>
#include <vector>

#include "tools/tui/screen.h"

namespace callspan::tui {

// The match of Context::search that comes after `current`, or before it, going round the end; the
// first if `current` is no match. kNoNode if there is none. Says in the context which one it is.
NodeId NextMatchingPath(Context& context, const Profile& profile, const std::vector<Node>& nodes,
                        SortKey key, NodeId current, bool forward);

// The function's path with the largest figure, or kNoNode.
NodeId HeaviestPath(const Profile& profile, SortKey key, FunctionId function);

}  // namespace callspan::tui

#endif  // CALLSPAN_TOOLS_TUI_PATH_SEARCH_H_
