// SPDX-License-Identifier: Apache-2.0
// Steers a running program through its recording, which it has mapped.
#ifndef CALLSPAN_TOOLS_RUN_CONTROL_H_
#define CALLSPAN_TOOLS_RUN_CONTROL_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "runtime/format/process.h"

namespace callspan {

struct LiveRecording {
  uint32_t pid;
  uint32_t inner_pid;  // As the process knows itself, in its pid namespace.
  std::string path;
};

// The recording of one of the user's processes. For `callspan run`, those of all processes under
// it. Finding none is an error.
absl::StatusOr<std::vector<LiveRecording>> FindLiveRecordings(uint32_t pid);

// The process obeys when it next looks.
absl::Status RequestActivity(const LiveRecording& recording, format::Activity activity);

absl::StatusOr<format::Control> ReadControl(const LiveRecording& recording);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RUN_CONTROL_H_
