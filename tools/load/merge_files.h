// SPDX-License-Identifier: Apache-2.0
// Many recordings as one self-contained file.
#ifndef CALLSPAN_TOOLS_LOAD_MERGE_FILES_H_
#define CALLSPAN_TOOLS_LOAD_MERGE_FILES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/recording/warnings.h"

namespace callspan {

struct MergeOptions {
  std::vector<std::string> inputs;  // Files. The output may be one of them.
  std::string output;
  bool compress = true;
  bool consume_inputs = false;  // Removes them after success.
  // That of the `callspan run` that made the inputs, which each process then stores.
  std::optional<int> exit_status = {};
  uint64_t unrecorded_processes = 0;  // Of that run. The output warns of them.
  bool values = true;                 // Whether arguments and results are kept.
};

struct MergeResult {
  uint64_t process_count = 0;
  uint64_t bytes = 0;
  Warnings warnings;             // Damage to the inputs, which the output also records.
  Warnings unmatched_selectors;  // Those that matched in none of a run's processes.
};

// A process that is in several inputs is written once. Takes time linear in the size of the inputs,
// and memory for one chunk. On failure the inputs and any earlier output are as they were.
absl::StatusOr<MergeResult> MergeFiles(const MergeOptions& options);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LOAD_MERGE_FILES_H_
