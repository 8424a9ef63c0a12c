// SPDX-License-Identifier: Apache-2.0
// Follows a stack by the unwind tables, a frame at a time. It needs no frame pointers, allocates
// nothing, and never faults. The caller has all signals blocked.
#ifndef CALLSPAN_RUNTIME_UNWIND_UNWINDER_H_
#define CALLSPAN_RUNTIME_UNWIND_UNWINDER_H_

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

class Unwinder {
 public:
  // How a step has ended: in a caller, in code that a signal interrupted, or with the stack.
  enum class Step { kCaller, kInterrupted, kOutermost, kLost };

  MemoryReader& memory() { return memory_; }
  Registers& registers() { return registers_; }

  // Once the registers are set. `is_return_address` says that of their pc.
  void Start(bool is_return_address);

  // The frame that the registers are in.
  StackFrame Frame();

  // Moves the registers to the frame's caller. Their stack pointer is then the frame's upper end.
  Step Leave(const StackFrame& frame);

  // Whether the current frame was interrupted, rather than making a call.
  bool interrupted() const { return interrupted_; }

  // What the unwind tables say of the frame that was left; null if they lack it.
  const FrameRules* rules() const { return has_rules_ ? &rules_ : nullptr; }

 private:
  Mapping* MappingOf(uintptr_t address);
  Step FindCaller(const StackFrame& frame);
  Step FollowRules(const StackFrame& frame, const FrameRules& rules);
  Step GuessCaller(bool interrupted);
  bool Evaluate(const Rule& rule, uintptr_t table, uintptr_t cfa, uintptr_t* value);
  bool IsReturnAddress(uintptr_t address);
  void RecoverFrameRegister(const StackFrame& frame, const FrameRules& rules);
  Step Return(uintptr_t pc, uintptr_t sp);

  MemoryReader memory_;
  Registers registers_;
  Mapping* recent_mappings_[2] = {};
  FrameRules rules_ = {};
  bool has_rules_ = false;
  bool interrupted_ = false;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_UNWIND_UNWINDER_H_
