// SPDX-License-Identifier: Apache-2.0
#include "runtime/unwind/stack_walk.h"

namespace callspan::runtime {

void StackWalk::WalkInterrupted(const void* context, uint32_t max_frames) {
  memory().Forget();
  const bool loaded =
      LoadContext(memory(), reinterpret_cast<uintptr_t>(context), &unwinder_.registers());
  Walk(loaded ? max_frames : 0);
}

void StackWalk::WalkBlocked(uintptr_t pc, uintptr_t sp, uint32_t max_frames) {
  memory().Forget();
  unwinder_.registers().Reset(pc);
  unwinder_.registers().Set(kStackRegister, sp);
  Walk(max_frames);
}

void StackWalk::Walk(uint32_t max_frames) {
  using Step = Unwinder::Step;
  unwinder_.Start(false);
  size_ = 0;
  Step step = Step::kInterrupted;
  while ((step == Step::kCaller || step == Step::kInterrupted) && size_ < max_frames) {
    const bool interrupted = unwinder_.interrupted();
    const StackFrame frame = unwinder_.Frame();
    step = unwinder_.Leave(frame);
    // The code that ends a signal handler is no caller of it.
    if (step != Step::kInterrupted) {
      frames_[size_++] = frame;
    } else if (interrupted) {
      --max_frames;  // A damaged signal frame may lead to itself.
    }
  }
  complete_ = step == Step::kOutermost;
}

}  // namespace callspan::runtime
