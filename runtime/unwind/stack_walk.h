// SPDX-License-Identifier: Apache-2.0
// Collects the frames of a whole stack. The state is large: keep it off the stack.
#ifndef CALLSPAN_RUNTIME_UNWIND_STACK_WALK_H_
#define CALLSPAN_RUNTIME_UNWIND_STACK_WALK_H_

#include <stdint.h>

#include "runtime/unwind/unwinder.h"

namespace callspan::runtime {

class StackWalk {
 public:
  static constexpr uint32_t kMaxFrames = 1024;

  MemoryReader& memory() { return unwinder_.memory(); }

  // From the ucontext_t of a signal handler.
  void WalkInterrupted(const void* context, uint32_t max_frames);
  // From the two registers that the kernel shows of a thread that is blocked.
  void WalkBlocked(uintptr_t pc, uintptr_t sp, uint32_t max_frames);

  // Innermost first.
  const StackFrame* frames() const { return frames_; }
  uint32_t size() const { return size_; }
  // Whether the last frame is the outermost.
  bool complete() const { return complete_; }

 private:
  void Walk(uint32_t max_frames);

  Unwinder unwinder_;
  uint32_t size_ = 0;
  bool complete_ = false;
  StackFrame frames_[kMaxFrames] = {};
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_UNWIND_STACK_WALK_H_
