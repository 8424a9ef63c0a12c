// SPDX-License-Identifier: Apache-2.0
// Steers a running program through its recording, which it has mapped.
#ifndef CALLSPAN_TOOLS_RUN_CONTROL_H_
#define CALLSPAN_TOOLS_RUN_CONTROL_H_

#include "absl/status/statusor.h"
#include "runtime/format/process.h"
#include "tools/recording/live_recordings.h"

namespace callspan {

// The process obeys when it next looks.
absl::Status RequestActivity(const LiveRecording& recording, format::Activity activity);

// For an idle process, which would say so itself only at its next call.
absl::Status MarkDetached(const LiveRecording& recording);

absl::StatusOr<format::Control> ReadControl(const LiveRecording& recording);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RUN_CONTROL_H_
