// SPDX-License-Identifier: Apache-2.0
// The calls that a recording has open, as stacks.
#ifndef CALLSPAN_TOOLS_STACKS_RECORDED_STACKS_H_
#define CALLSPAN_TOOLS_STACKS_RECORDED_STACKS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "tools/load/load_options.h"
#include "tools/profile/profile.h"
#include "tools/stacks/thread_stack.h"

namespace callspan {

// One for each of the profile's threads. The profile gets all but its tree and costs.
absl::StatusOr<std::vector<ThreadStack>> ReadRecordedStacks(const LoadOptions& options,
                                                            Profile& profile);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_STACKS_RECORDED_STACKS_H_
