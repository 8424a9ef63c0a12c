// SPDX-License-Identifier: Apache-2.0
// Where a thread is now, or was at the end, and since when.
#ifndef CALLSPAN_TOOLS_STACKS_THREAD_STACK_H_
#define CALLSPAN_TOOLS_STACKS_THREAD_STACK_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/profile/function.h"
#include "tools/profile/process_locks.h"
#include "tools/symbols/code_location.h"

namespace callspan {

struct StackFrame {
  Function function;
  SourcePlace place = {};  // The line that is running, if the frame was unwound.
  bool inlined = false;
  std::optional<uint64_t> open_ns = {};
  bool lower_bound = false;
  uint64_t address = 0;  // Of a recorded call on the stack, as format::Node::frame; else zero.
};

struct AwaitedByThread {
  format::LockKind kind;
  OpenLockWait wait;
};

struct ThreadStack {
  uint32_t pid = 0;  // As the process knows itself and its threads.
  uint32_t tid = 0;
  std::string name = {};
  char state = '\0';  // As in format::ThreadLookRecord, like the next.
  std::string system_call = {};
  bool live = false;
  bool whole = false;                   // Otherwise some or all frames are the recorded ones.
  std::vector<StackFrame> frames = {};  // Innermost first.
  std::optional<AwaitedByThread> awaits = {};  // Only where locks are recorded.
};

// A frame whose own time is unknown has been open at least as long as those inside it.
void BoundByInnerFrames(std::vector<StackFrame>& frames);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_STACKS_THREAD_STACK_H_
