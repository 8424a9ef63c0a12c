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

// The value of a line of /proc/PID/status.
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
