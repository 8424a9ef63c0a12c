// SPDX-License-Identifier: Apache-2.0
// Finds the recordings of running processes, by pid.
#ifndef CALLSPAN_TOOLS_RECORDING_LIVE_RECORDINGS_H_
#define CALLSPAN_TOOLS_RECORDING_LIVE_RECORDINGS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "runtime/format/file_start.h"

namespace callspan {

struct LiveRecording {
  uint32_t pid;
  uint32_t inner_pid;  // As the process knows itself, in its pid namespace.
  std::string path;
};

// The recording of one of the user's processes. For `callspan run`, those of all processes under
// it. Finding none is an error.
absl::StatusOr<std::vector<LiveRecording>> FindLiveRecordings(uint32_t pid);

// The pid that an input stands for: it is a number, and no recording has that name.
std::optional<uint32_t> PidNamedBy(const std::string& input);

// Nothing unless the file is a recording in the format that the runtime writes.
std::optional<format::FileStart> ReadFileStart(const std::string& path);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_LIVE_RECORDINGS_H_
