// SPDX-License-Identifier: Apache-2.0
// The system call in which a thread of another process is blocked.
#ifndef CALLSPAN_TOOLS_RECORDING_SYSTEM_CALLS_H_
#define CALLSPAN_TOOLS_RECORDING_SYSTEM_CALLS_H_

#include <cstdint>
#include <optional>
#include <string>

namespace callspan {

struct BlockedThread {
  int64_t system_call;  // Negative if it is in none, as in a page fault.
  uint64_t stack_pointer;
  uint64_t pc;

  bool operator==(const BlockedThread&) const = default;
};

// Nothing if the thread is running, or may not be inspected.
std::optional<BlockedThread> ReadBlockedThread(uint32_t pid, uint32_t tid);

// "futex"; for one that seldom blocks, its number. Empty for a negative number.
std::string SystemCallName(int64_t number);

// Whether the kernel always resumes the call unnoticed after its thread was stopped. Others can
// fail with EINTR or do only part of their work: see signal(7).
bool SurvivesStop(int64_t number);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_SYSTEM_CALLS_H_
