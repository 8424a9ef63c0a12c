// SPDX-License-Identifier: Apache-2.0
// Follows the thread's own stack through any frame, and tells which function with probes each is
// in. It needs signals blocked.
#ifndef CALLSPAN_RUNTIME_CALLERS_CAREFUL_WALK_H_
#define CALLSPAN_RUNTIME_CALLERS_CAREFUL_WALK_H_

#include <stdint.h>

#include "runtime/callers/code_owners.h"
#include "runtime/callers/site.h"
#include "runtime/unwind/unwinder.h"

namespace callspan::runtime {

class CarefulWalk {
 public:
  explicit CarefulWalk(const Site& site);
  // From the ucontext_t of a signal handler.
  explicit CarefulWalk(const void* context);

  // Leaves a frame, beginning with the innermost. Returns false at the end of the stack. A
  // recorded library call is one more frame, at the address of the function's own.
  bool Next();

  // Of the frame that was left last.
  uintptr_t frame() const { return frame_; }
  CodeOwner* owner() const { return owner_; }
  uint32_t id() const { return owner_ != nullptr ? LoadShared(owner_->id) : library_function_; }
  bool was_interrupted() const { return was_interrupted_; }

  // Of the frame that Next has left, or could not leave; blank if there was none.
  const StackFrame& code() const { return code_; }

  // After the end: whether that was the stack's true end.
  bool complete() const { return step_ == Unwinder::Step::kOutermost; }

  // Where the walk is now, which at first is the innermost frame.
  uintptr_t pc() { return unwinder_.registers().pc(); }

 private:
  Unwinder unwinder_;
  Unwinder::Step step_ = Unwinder::Step::kCaller;
  StackFrame code_ = {};
  uintptr_t frame_ = 0;
  CodeOwner* owner_ = nullptr;
  uint32_t library_function_ = 0;
  bool was_interrupted_ = false;
  uint32_t jumps_ = 0;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CALLERS_CAREFUL_WALK_H_
