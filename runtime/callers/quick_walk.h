// SPDX-License-Identifier: Apache-2.0
// Follows the thread's own stack in a few nanoseconds a frame, with signals unblocked. It reads the
// stack unchecked, so it takes only the steps that a CarefulWalk has taken before.
#ifndef CALLSPAN_RUNTIME_CALLERS_QUICK_WALK_H_
#define CALLSPAN_RUNTIME_CALLERS_QUICK_WALK_H_

#include <stdint.h>

#include "runtime/callers/code_owners.h"
#include "runtime/callers/site.h"
#include "runtime/os/address_map.h"
#include "runtime/unwind/return_thunks.h"

namespace callspan::runtime {

// How to leave the frame that a return address is in.
struct QuickStep {
  enum Kind : uint8_t { kStale, kFromStackPointer, kFromFramePointer, kOutermost };

  const CodeOwner* owner;  // May be null.
  int32_t end_offset;      // From that register to the frame's upper end.
  // From the upper end to where each is saved. A frame pointer that is not saved has zero.
  int32_t return_offset;
  int32_t frame_pointer_offset;
  Kind kind;
  bool is_pinned;  // As its mapping was.
};

[[gnu::visibility("hidden")]] extern constinit AddressMap<QuickStep> quick_steps;

// Whether the runtime will hear of it before other code takes the mapping's place.
bool MayLearnSteps(const Mapping& mapping);

// Remembers a step that has led to a caller, if it is of a kind that QuickStep can hold.
void LearnQuickStep(uintptr_t pc, const Mapping& mapping, const CodeOwner* owner,
                    const FrameRules& rules);
void LearnOutermostStep(uintptr_t pc, const Mapping& mapping);

// For a module that is being unloaded.
void ForgetQuickSteps(const Module& module) CALLSPAN_LOCKED;

// Where the runtime sees the program's calls of dlclose, it keeps steps for any module. The first
// call of EndUnloading says that it does. BeginUnloading forgets those steps.
void BeginUnloading() CALLSPAN_LOCKED;
void EndUnloading() CALLSPAN_LOCKED;
// While this stays the same, so does the code at each address that has a step.
uint32_t UnloadCount();

class QuickWalk {
 public:
  enum class Result { kFrame, kOutermost, kUnknown };

  explicit QuickWalk(const Site& site)
      : pc_(site.pc), stack_pointer_(site.stack_pointer), frame_pointer_(site.frame_pointer) {}

  // Leaves a frame, beginning with that of the site.
  [[gnu::always_inline]] Result Next() {
    const QuickStep* step = quick_steps.Find(pc_);
    const QuickStep::Kind kind = step != nullptr ? LoadShared(step->kind) : QuickStep::kStale;
    if (kind == QuickStep::kStale) return LeaveThunk();
    if (kind == QuickStep::kOutermost) return Result::kOutermost;
    const uintptr_t end =
        (kind == QuickStep::kFromStackPointer ? stack_pointer_ : frame_pointer_) + step->end_offset;
    if (end - stack_pointer_ - 1 >= kLargestFrame) return Result::kUnknown;
    const auto saved = [end](int32_t offset) {
      return *reinterpret_cast<const uintptr_t*>(end + offset);
    };
    pc_ = kCallsPushReturnAddress ? saved(step->return_offset)
                                  : PlainAddress(saved(step->return_offset));
    if (step->frame_pointer_offset != 0) frame_pointer_ = saved(step->frame_pointer_offset);
    stack_pointer_ = end;
    return_slot_ = reinterpret_cast<const uintptr_t*>(end + step->return_offset);
    owner_ = step->owner;
    id_ = step->owner != nullptr ? LoadShared(step->owner->id) : 0;
    return pc_ != 0 ? Result::kFrame : Result::kUnknown;
  }

  // Of the frame that was left last.
  uintptr_t frame() const { return FrameBelow(stack_pointer_); }
  uint32_t id() const { return id_; }
  const CodeOwner* owner() const { return owner_; }
  const uintptr_t* return_slot() const { return return_slot_; }

  // Where the walk is now, which at first is the site.
  uintptr_t pc() const { return pc_; }

 private:
  static constexpr uintptr_t kLargestFrame = 1 << 20;

  // A recorded library call is one more frame, as in CarefulWalk.
  Result LeaveThunk() {
    const ReturnSite* site = ReturnSiteAt(pc_);
    if (site == nullptr) return Result::kUnknown;
    pc_ = site->return_address;
    owner_ = nullptr;
    id_ = site->function;
    return Result::kFrame;
  }

  uintptr_t pc_;
  uintptr_t stack_pointer_;
  uintptr_t frame_pointer_;
  const uintptr_t* return_slot_ = nullptr;
  const CodeOwner* owner_ = nullptr;
  uint32_t id_ = 0;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CALLERS_QUICK_WALK_H_
