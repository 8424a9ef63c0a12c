// SPDX-License-Identifier: Apache-2.0
// Claims on the names that `callspan run` writes to. They hold between hosts that share a file
// system, and between containers whose pids are equal.
#ifndef CALLSPAN_TOOLS_RUN_OUTPUT_NAMES_H_
#define CALLSPAN_TOOLS_RUN_OUTPUT_NAMES_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"

namespace callspan {

// "out.cspan" becomes "out.1234.cspan", and from the second attempt on "out.1234-2.cspan".
std::string WithPid(const std::string& path, uint32_t pid, int attempt = 1);

// Creates an empty file to be replaced, and returns its name: `path` or, if that is taken, the
// first free name that WithPid gives.
absl::StatusOr<std::string> ReserveFile(const std::string& path, uint32_t pid);

// The lock on a folder of parts, which a run holds until it calls Release or ends.
class FolderLock {
 public:
  enum class Existing { kRefuse, kTakeOver };

  // Creates and locks the folder. False if it is another run's or another user's. Errors name
  // `output`.
  absl::StatusOr<bool> Take(const std::string& folder, Existing existing,
                            const std::string& output);
  void Release();

 private:
  std::string path_;
  int descriptor_ = -1;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RUN_OUTPUT_NAMES_H_
