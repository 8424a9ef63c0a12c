// SPDX-License-Identifier: Apache-2.0
// The stacks of all threads, of running processes and of those that have ended.
#ifndef CALLSPAN_TOOLS_STACKS_STACKS_H_
#define CALLSPAN_TOOLS_STACKS_STACKS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "runtime/format/process.h"
#include "tools/load/load_options.h"
#include "tools/locks/deadlocks.h"
#include "tools/recording/warnings.h"
#include "tools/stacks/thread_stack.h"

namespace callspan {

struct Deadlock {
  uint32_t pid;
  LockCycle cycle;
};

struct Stacks {
  format::Mode mode = format::Mode::kOff;  // If the process is not recording.
  std::vector<ThreadStack> threads;        // By process.
  bool end_unknown = false;                // Some open calls lasted longer than is known.
  // Of all threads, whichever are shown. Nothing if no locks were recorded.
  std::optional<std::vector<Deadlock>> deadlocks;
  Warnings warnings;
};

// The input may also be the pid of a process that is not recording. `threads` are as in
// ViewOptions.
absl::StatusOr<Stacks> ReadStacks(const LoadOptions& options,
                                  const std::vector<std::string>& threads);

// Only of the processes that did not exit. None is stopped or unwound: the frames are those in
// their files, and only the search for deadlocks looks at a running one.
absl::StatusOr<Stacks> ReadUnfinishedStacks(const LoadOptions& options);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_STACKS_STACKS_H_
