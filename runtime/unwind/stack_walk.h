// SPDX-License-Identifier: Apache-2.0
// Follows a stack by the unwind tables. It needs no frame pointers, allocates nothing, and never
// faults. The caller has all signals blocked. The state is large: keep it off the stack.
#ifndef CALLSPAN_RUNTIME_UNWIND_STACK_WALK_H_
#define CALLSPAN_RUNTIME_UNWIND_STACK_WALK_H_

#include <stdint.h>

#include "runtime/modules/mappings.h"
#include "runtime/os/memory_reader.h"
#include "runtime/unwind/frame_rules.h"
#include "runtime/unwind/machine.h"

namespace callspan::runtime {

struct StackFrame {
  Mapping* mapping;   // Null for code in no module.
  uintptr_t address;  // In the instruction that is running: for a caller, in its call.
};

class StackWalk {
 public:
  static constexpr uint32_t kMaxFrames = 1024;

  MemoryReader& memory() { return memory_; }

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
  enum class Step { kCaller, kInterrupted, kOutermost, kLost };

  void Walk(uint32_t max_frames);
  Mapping* MappingOf(uintptr_t address);
  Step Leave(const StackFrame& frame, bool interrupted);
  Step FollowRules(const StackFrame& frame, const FrameRules& rules);
  Step GuessCaller(bool interrupted);
  bool Evaluate(const Rule& rule, uintptr_t table, uintptr_t cfa, uintptr_t* value);
  bool IsReturnAddress(uintptr_t address);
  void RecoverFrameRegister(const StackFrame& frame, const FrameRules& rules);
  Step Return(uintptr_t pc, uintptr_t sp);

  MemoryReader memory_;
  Registers registers_;
  Mapping* recent_mappings_[2] = {};
  uint32_t size_ = 0;
  bool complete_ = false;
  StackFrame frames_[kMaxFrames] = {};
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_UNWIND_STACK_WALK_H_
