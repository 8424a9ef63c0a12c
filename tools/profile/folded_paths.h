// SPDX-License-Identifier: Apache-2.0
// Numbers call paths with their recursion folded: a call of a function that is already on the path
// goes back to that place, so a cost that recursion spreads over many depths adds up.
#ifndef CALLSPAN_TOOLS_PROFILE_FOLDED_PATHS_H_
#define CALLSPAN_TOOLS_PROFILE_FOLDED_PATHS_H_

#include <vector>

#include "tools/profile/ids.h"
#include "tools/profile/path_table.h"

namespace callspan {

// The parent of the outermost calls.
inline constexpr PathId kEmptyPath{0};

class FoldedPaths {
 public:
  FoldedPaths() { table_.Child(kNoPath, kNoFunction); }

  // A parent's id is below its children's.
  PathId Enter(PathId caller, FunctionId callee);

  PathId parent(PathId path) const { return table_.steps()[path].parent; }
  FunctionId function(PathId path) const { return table_.steps()[path].function; }
  // Outermost first.
  std::vector<FunctionId> Functions(PathId path) const;

 private:
  PathTable<PathId> table_;
  std::vector<bool> seen_;  // By function. A new one needs no search of the path.
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROFILE_FOLDED_PATHS_H_
