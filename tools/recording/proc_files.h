// SPDX-License-Identifier: Apache-2.0
// What /proc says of running processes. A process that is gone, or may not be inspected, gives
// empty results.
#ifndef CALLSPAN_TOOLS_RECORDING_PROC_FILES_H_
#define CALLSPAN_TOOLS_RECORDING_PROC_FILES_H_

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace callspan {

std::string ProcPath(uint32_t pid, absl::string_view name);

// The entries of a directory whose names are numbers: for "/proc", the pids.
std::vector<uint32_t> NumberedEntries(const std::string& directory);

// Without the last line's end.
std::string ProcText(const std::string& path);

// The `stat` file of a process or a thread.
class ProcStat {
 public:
  // As proc(5) numbers them.
  enum Number {
    kFlags = 9,
    kMinorFaults = 10,
    kMajorFaults = 12,
    kUserTicks = 14,
    kSystemTicks = 15,
    kThreads = 20,
    kBirth = 22,
    kPendingSignals = 31
  };

  explicit ProcStat(const std::string& path);

  char state() const { return fields_.empty() ? '\0' : fields_[0][0]; }
  uint64_t Field(Number number) const;

 private:
  std::vector<std::string> fields_;  // From the state on.
};

// The value of a line of /proc/PID/status. Here and in InnerPid, a thread's id does as well.
std::string StatusField(uint32_t pid, absl::string_view name);

// The pid by which a process knows itself, and which its recording holds. It is another in a pid
// namespace.
uint32_t InnerPid(uint32_t pid);

// The files that a process has mapped for writing, from their start. Nothing if it may not be
// inspected.
std::optional<std::set<std::string>> SharedFiles(uint32_t pid);

// What a process's time namespace adds to CLOCK_MONOTONIC.
int64_t MonotonicOffsetNs(uint32_t pid);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_PROC_FILES_H_
