// SPDX-License-Identifier: Apache-2.0
// The registers and the top of the stack of one thread of another process, at one instant.
#ifndef CALLSPAN_TOOLS_LIVE_THREAD_SNAPSHOT_H_
#define CALLSPAN_TOOLS_LIVE_THREAD_SNAPSHOT_H_

#include <cstdint>
#include <map>
#include <string>

#include "absl/status/statusor.h"

namespace callspan {

#if defined(__x86_64__)
inline constexpr int kStackPointerRegister = 7;
inline constexpr int kFramePointerRegister = 6;
// What a call puts on the stack.
inline constexpr uint64_t kReturnAddressBytes = 8;
#else
inline constexpr int kStackPointerRegister = 31;
inline constexpr int kFramePointerRegister = 29;
inline constexpr uint64_t kReturnAddressBytes = 0;
#endif

struct ThreadSnapshot {
  uint64_t pc = 0;
  std::map<int, uint64_t> registers = {};  // By their numbers in DWARF.
  std::string stack = {};                  // From the stack pointer up.
};

// In both, `memory` is a descriptor of /proc/PID/mem.

// Leaves the thread alone, and so has only its stack pointer. Fails if the thread is running.
absl::StatusOr<ThreadSnapshot> SnapshotOfBlockedThread(uint32_t pid, uint32_t tid, int memory);

// Stops the thread for as long as the copy takes. Fails if its system call would notice that.
absl::StatusOr<ThreadSnapshot> SnapshotByStopping(uint32_t pid, uint32_t tid, int memory);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LIVE_THREAD_SNAPSHOT_H_
