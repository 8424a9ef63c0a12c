// SPDX-License-Identifier: Apache-2.0
#include "tools/profile/folded_paths.h"

#include <algorithm>

namespace callspan {

PathId FoldedPaths::Enter(PathId caller, FunctionId callee) {
  if (const std::optional<PathId> known = table_.Find(caller, callee)) return *known;
  if (callee >= seen_.size()) seen_.resize(callee + 1);
  PathId path = seen_[callee] ? caller : kEmptyPath;
  seen_[callee] = true;
  while (path != kEmptyPath && function(path) != callee) path = parent(path);
  if (path == kEmptyPath) return table_.Child(caller, callee);
  table_.Redirect(caller, callee, path);
  return path;
}

std::vector<FunctionId> FoldedPaths::Functions(PathId path) const {
  std::vector<FunctionId> functions;
  for (; path != kEmptyPath; path = parent(path)) functions.push_back(function(path));
  std::ranges::reverse(functions);
  return functions;
}

}  // namespace callspan
