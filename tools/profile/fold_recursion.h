// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TOOLS_PROFILE_FOLD_RECURSION_H_
#define CALLSPAN_TOOLS_PROFILE_FOLD_RECURSION_H_

#include "tools/profile/profile.h"

namespace callspan {

enum class FoldRecursion {
  kNone,
  kDirect,        // a a b becomes a b.
  kConservative,  // a b a b becomes a b, but a b a stays: no stack loses a name.
  kFull,          // a b a becomes a.
};

// Moves the costs of recursive calls to the nodes of the earlier calls.
void FoldRecursiveNodes(FoldRecursion how, Profile& profile);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROFILE_FOLD_RECURSION_H_
