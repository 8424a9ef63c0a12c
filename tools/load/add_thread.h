// SPDX-License-Identifier: Apache-2.0
// The last step of loading a thread: its tree joins the profile's.
#ifndef CALLSPAN_TOOLS_LOAD_ADD_THREAD_H_
#define CALLSPAN_TOOLS_LOAD_ADD_THREAD_H_

#include <vector>

#include "tools/load/thread_tree.h"
#include "tools/profile/path_filter.h"
#include "tools/profile/profile.h"
#include "tools/profile/tree_builder.h"

namespace callspan {

// Adds the frames that `filter` shows to `merged`, and the time of the others to their nearest
// shown caller. Fills in the thread's costs and unclosed calls, and adds to `statements`.
void AddThreadTree(const ThreadTree& tree, const PathFilter& filter, Thread& thread,
                   TreeBuilder& merged, IdVector<StatementId, Statement>& statements);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LOAD_ADD_THREAD_H_
