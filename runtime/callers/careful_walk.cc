// SPDX-License-Identifier: Apache-2.0
#include "runtime/callers/careful_walk.h"

#include "runtime/callers/quick_walk.h"

namespace callspan::runtime {
namespace {

using Step = Unwinder::Step;

// A frame is above its callee's, except across a signal or a change of stacks. Bounding those ends
// the walk of a damaged stack that leads back to itself.
constexpr uint32_t kMaxJumps = 64;

}  // namespace

CarefulWalk::CarefulWalk(const Site& site) {
  Registers& registers = unwinder_.registers();
  registers.Reset(site.pc);
  registers.Set(kStackRegister, site.stack_pointer);
  registers.Set(kFrameRegister, site.frame_pointer);
  if (site.base_pointer != 0) registers.Set(kBaseRegister, site.base_pointer);
  unwinder_.Start(true);
}

CarefulWalk::CarefulWalk(const void* context) {
  if (!LoadContext(unwinder_.memory(), reinterpret_cast<uintptr_t>(context),
                   &unwinder_.registers())) {
    step_ = Step::kLost;
  }
  unwinder_.Start(false);
}

bool CarefulWalk::Next() {
  code_ = {};
  while (step_ == Step::kCaller || step_ == Step::kInterrupted) {
    const uintptr_t return_address = pc();
    const uintptr_t stack_pointer = unwinder_.registers().sp();
    const bool interrupted = unwinder_.interrupted();
    const StackFrame code = code_ = unwinder_.Frame();
    step_ = unwinder_.Leave(code);
    const FrameRules* rules = unwinder_.rules();
    const bool may_repeat = !interrupted && code.mapping != nullptr && MayLearnSteps(*code.mapping);
    const ReturnSite* thunk = ReturnSiteAt(return_address);
    // Where the stack ends in a return address of zero, the same code may have a caller elsewhere.
    const bool has_left = pc() != return_address || unwinder_.registers().sp() != stack_pointer;
    if (step_ == Step::kOutermost && !has_left && may_repeat)
      LearnOutermostStep(return_address, *code.mapping);
    if (step_ == Step::kLost || !has_left) return false;
    if (thunk == nullptr && unwinder_.registers().sp() <= stack_pointer && ++jumps_ > kMaxJumps)
      step_ = Step::kLost;
    if (step_ == Step::kInterrupted) continue;
    frame_ = FrameBelow(unwinder_.registers().sp());
    owner_ = rules != nullptr ? OwnerOf(*code.mapping, code.address, *rules) : nullptr;
    library_function_ = thunk != nullptr ? thunk->function : 0;
    was_interrupted_ = interrupted;
    // Hand-written code may have unwind tables that are wrong, and lead to no real caller.
    if (may_repeat && rules != nullptr && step_ == Step::kCaller &&
        (id() != 0 || FollowsCall(unwinder_.memory(), pc()))) {
      LearnQuickStep(return_address, *code.mapping, owner_, *rules);
    }
    return true;
  }
  return false;
}

}  // namespace callspan::runtime
