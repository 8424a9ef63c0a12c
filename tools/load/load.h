// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TOOLS_LOAD_LOAD_H_
#define CALLSPAN_TOOLS_LOAD_LOAD_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/load/path_filter.h"
#include "tools/profile/fold_recursion.h"
#include "tools/profile/profile.h"

namespace callspan {

struct LoadOptions {
  // Files and directories; none means the newest run in the current directory.
  std::vector<std::string> inputs = {};
  // Each of these three selects everything if it is empty.
  std::vector<uint32_t> pids = {};
  std::vector<uint32_t> ranks = {};
  std::vector<std::string> threads = {};  // Ids, or names with wildcards.
  PathOptions paths = {};
  TimeRange range = {};
  Split split = Split::kNone;
  FoldRecursion fold = FoldRecursion::kNone;
  bool correct = false;
  bool inlined_frames = true;  // In sampled stacks.
};

// Reads no timeline unless the range is narrowed. Memory is that of the merged tree and of the
// largest thread's, plus a little for each process and thread.
absl::StatusOr<Profile> LoadProfile(const LoadOptions& options);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LOAD_LOAD_H_
