// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TOOLS_PROFILE_PATH_TREE_H_
#define CALLSPAN_TOOLS_PROFILE_PATH_TREE_H_

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "tools/profile/function.h"

namespace callspan {

using PathId = uint32_t;
inline constexpr PathId kEmptyPath = 0;

// Numbers call paths, a parent below its children. A call of a function that is already on the
// path goes back to that place, so a cost that recursion spreads over many depths adds up.
class PathTree {
 public:
  PathId Enter(PathId caller, FunctionId function);

  size_t size() const { return steps_.size(); }
  PathId parent(PathId path) const { return steps_[path].parent; }
  FunctionId function(PathId path) const { return steps_[path].function; }
  // Outermost first.
  std::vector<FunctionId> Functions(PathId path) const;

 private:
  struct Step {
    PathId parent;
    FunctionId function;
  };

  std::vector<Step> steps_ = {{kEmptyPath, kNoFunction}};
  absl::flat_hash_map<std::pair<PathId, FunctionId>, PathId> callees_;
  std::vector<bool> seen_;  // By function. A new one needs no search of the path.
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROFILE_PATH_TREE_H_
