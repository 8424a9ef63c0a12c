// SPDX-License-Identifier: Apache-2.0
// Runs a program so that whoever started `callspan run` could not tell the difference: streams,
// signals and the way it ends all pass through.
#ifndef CALLSPAN_TOOLS_RUN_LAUNCH_H_
#define CALLSPAN_TOOLS_RUN_LAUNCH_H_

#include <cstdint>
#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "tools/process/words.h"
#include "tools/run/death_watch.h"

namespace callspan {

// As with env(1).
inline constexpr int kExitOwnFailure = 125;
inline constexpr int kExitCannotRun = 126;
inline constexpr int kExitNotFound = 127;

struct Ending {
  int exit_code = 0;
  int signal = 0;
  std::string start_error = {};  // Why the program did not start, if it did not.
  uint64_t unrecorded_processes = 0;
  bool descendants_remain = false;
};

// The program gets this process's environment. `before_start` is called with all signals blocked,
// after the last fork.
absl::StatusOr<Ending> Launch(
    const Words& command, const std::function<void()>& before_start = [] {},
    DeathWatch* deaths = nullptr);

// Dies of the program's signal, or returns its exit code.
int EndLike(const Ending& ending);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RUN_LAUNCH_H_
