// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TOOLS_RECORDING_LIVENESS_H_
#define CALLSPAN_TOOLS_RECORDING_LIVENESS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "runtime/format/process.h"

namespace callspan {

// Whether the process of that pid is still the one that was born then, and has not ended.
bool IsAliveSince(uint32_t pid, uint64_t birth);

// False only if neither the recording process nor any of its forks holds its lock on the file.
bool MayBeInUse(const std::string& path);

// True only if a recording process or one of its forks holds that lock, wherever it runs.
bool IsLocked(const std::string& path);

// Whether the recorded process still writes its file.
bool IsRunning(const format::Process& header, const std::string& host, const std::string& path);

// The pid in /proc of a process that IsRunning. Nothing if it is on another machine, or out of
// sight.
std::optional<uint32_t> VisiblePid(const format::Process& header, const std::string& path);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_LIVENESS_H_
