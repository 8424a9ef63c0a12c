// SPDX-License-Identifier: Apache-2.0
// A process that is killed, or calls _exit, cannot charge the time since each thread's last event,
// which for a hang is all that matters. Its parent knows when it died, and can.
#ifndef CALLSPAN_TOOLS_RUN_KILLED_PROCESS_H_
#define CALLSPAN_TOOLS_RUN_KILLED_PROCESS_H_

#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "tools/recording/file_index.h"

namespace callspan {

struct Death {
  uint64_t monotonic_ns;
  // The wall clock, unless it has stepped. Unlike the other, it is the same in all time namespaces.
  std::optional<uint64_t> realtime_ns;
  uint64_t cpu_ns;  // Of the whole process.
};

// Mends in place the file of a process that has just died. The CPU time that its calls do not
// account for is shared among the threads by how long each was silent.
absl::Status ChargeUntilDeath(const ProcessIndex& process, const Death& death);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RUN_KILLED_PROCESS_H_
