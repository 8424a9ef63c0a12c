// SPDX-License-Identifier: Apache-2.0
#include "tools/profile/path_tree.h"

#include <algorithm>

namespace callspan {

PathId PathTree::Enter(PathId caller, FunctionId function) {
  const auto [callee, added] = callees_.try_emplace({caller, function});
  if (!added) return callee->second;
  if (function >= seen_.size()) seen_.resize(function + 1);
  PathId path = seen_[function] ? caller : kEmptyPath;
  seen_[function] = true;
  while (path != kEmptyPath && steps_[path].function != function) path = steps_[path].parent;
  if (path == kEmptyPath) {
    path = static_cast<PathId>(steps_.size());
    steps_.push_back({caller, function});
  }
  return callee->second = path;
}

std::vector<FunctionId> PathTree::Functions(PathId path) const {
  std::vector<FunctionId> functions;
  for (; path != kEmptyPath; path = parent(path)) functions.push_back(function(path));
  std::ranges::reverse(functions);
  return functions;
}

}  // namespace callspan
