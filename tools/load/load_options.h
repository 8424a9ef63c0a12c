// SPDX-License-Identifier: Apache-2.0
// What to read, and what to show of it.
#ifndef CALLSPAN_TOOLS_LOAD_LOAD_OPTIONS_H_
#define CALLSPAN_TOOLS_LOAD_LOAD_OPTIONS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "tools/profile/fold_recursion.h"
#include "tools/profile/path_filter.h"
#include "tools/profile/profile.h"

namespace callspan {

// Changing any of these takes reading the files again.
struct LoadOptions {
  // Files and directories; none means the newest run in the current directory.
  std::vector<std::string> inputs = {};
  // Each of these two selects every process if it is empty.
  std::vector<uint32_t> pids = {};
  std::vector<uint32_t> ranks = {};
  // In sampled stacks. Without them, an inlined call is still a frame if these selectors name it,
  // or those with which it was recorded do.
  bool inlined_frames = true;
  std::vector<std::string> named_frames = {};
  bool values = true;  // The arguments and results of calls.
};

struct ViewOptions {
  std::vector<std::string> threads = {};  // Ids, or names with wildcards; empty for all.
  PathOptions paths = {};
  TimeRange range = {};
  Split split = Split::kNone;
  // If not zero, the split is given up unless there are several groups, and their number times
  // that of the call paths is at most this.
  uint64_t max_split_size = 0;
  FoldRecursion fold = FoldRecursion::kNone;
  bool correct = false;  // Takes the probes' estimated cost out of the times.
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LOAD_LOAD_OPTIONS_H_
