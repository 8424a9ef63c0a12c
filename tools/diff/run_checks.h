// SPDX-License-Identifier: Apache-2.0
// Whether each run did all its work, and had all of it recorded. One that did less looks faster.
#ifndef CALLSPAN_TOOLS_DIFF_RUN_CHECKS_H_
#define CALLSPAN_TOOLS_DIFF_RUN_CHECKS_H_

#include <cstddef>

#include "tools/diff/diff.h"
#include "tools/profile/profile.h"

namespace callspan {

class RunChecks {
 public:
  // Adds what is wrong with the run to the doubts of `diff`. The base's runs come first.
  void Check(Side side, const Profile& run, Diff& diff);

 private:
  size_t most_killed_in_base_ = 0;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_DIFF_RUN_CHECKS_H_
