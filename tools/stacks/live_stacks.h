// SPDX-License-Identifier: Apache-2.0
// The whole stacks of a running process, with the times of the frames that its recording has.
#ifndef CALLSPAN_TOOLS_STACKS_LIVE_STACKS_H_
#define CALLSPAN_TOOLS_STACKS_LIVE_STACKS_H_

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "tools/load/code_names.h"
#include "tools/recording/warnings.h"
#include "tools/stacks/thread_stack.h"

namespace callspan {

// One for each thread that the process has now, and that is `wanted` by its id and name. Where a
// stack cannot be unwound, the frames of `recorded` stand in, and a warning says why.
std::vector<ThreadStack> ReadLiveStacks(uint32_t pid, const std::vector<ThreadStack>& recorded,
                                        absl::FunctionRef<bool(const ThreadStack&)> wanted,
                                        Binaries& binaries, Warnings& warnings);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_STACKS_LIVE_STACKS_H_
