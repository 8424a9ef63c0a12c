// SPDX-License-Identifier: Apache-2.0
// The calls of all threads in the order of their start. Each thread is read only a little ahead of
// the row that is due, so the first rows come at once and memory does not grow with the timeline.
#ifndef CALLSPAN_TOOLS_CALLS_REPLAY_H_
#define CALLSPAN_TOOLS_CALLS_REPLAY_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "tools/calls/replay_row.h"
#include "tools/profile/profile.h"

namespace callspan {

struct ReplayOptions {
  bool fold = true;  // See RepeatFolder.
  uint64_t min_ns = 0;
  // Reads ahead to the end of each long call, so that it is a kCall and no row is a kClosing.
  bool whole_calls = false;
};

// Gives `visit` each row until it returns false. Damage goes to the profile's warnings.
absl::Status Replay(Profile& profile, const ReplayOptions& options,
                    absl::FunctionRef<bool(const ReplayRow&)> visit);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_CALLS_REPLAY_H_
