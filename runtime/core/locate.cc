// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/locate.h"

#include "runtime/callers/careful_walk.h"
#include "runtime/callers/quick_walk.h"
#include "runtime/core/position.h"
#include "runtime/core/recording.h"

namespace callspan::runtime {
namespace {

using format::UnwindReason;

// Frames this close are on one stack.
constexpr uintptr_t kSameStackBytes = 8 << 10;

// No other stack ends as near to the top as the thread's own. A fiber's may be an array in one of
// its frames, so the margin is small.
bool IsOwnOutermostFrame(const Thread& thread, uintptr_t frame) {
  constexpr uintptr_t kMargin = 64;
  return MayBeOnOwnStack(thread, frame) && frame + kMargin >= thread.outermost_frame;
}

bool AddFound(Thread& thread, FoundCall call) {
  if (thread.found_calls.full()) {
    const MutexLock lock(live.mutex);
    if (!thread.found_calls.Reserve(state.arena)) return false;
  }
  thread.found_calls.AppendReserved(call);
  return true;
}

// Looks up the frames of a walk among the open calls. Both rise as they go outwards, except where
// they change stacks, so one pass over each is nearly always enough.
class OpenCalls {
 public:
  explicit OpenCalls(Node* innermost) : innermost_(innermost), next_(innermost) {}

  Node* Find(uintptr_t frame, uint32_t id) {
    if (frame <= last_frame_) next_ = innermost_;
    last_frame_ = frame;
    while (next_->parent != 0 && !IsOpenAt(next_, frame, id) && IsPassed(next_, frame))
      next_ = ParentOf(next_);
    return IsOpenAt(next_, frame, id) ? next_ : nullptr;
  }

  // The innermost that is not below the last frame. The root if there is none.
  Node* next() const { return next_; }

 private:
  static bool IsPassed(const Node* node, uintptr_t frame) {
    return !IsFrameKnown(node->frame) || FrameAddress(node->frame) <= frame ||
           ((node->flags & kNodeOnFiber) != 0 && node->frame - frame > kLargestOwnStack);
  }

  Node* innermost_;
  Node* next_;
  uintptr_t last_frame_ = 0;
};

Node* InnermostOnOwnStack() {
  Node* node = local.cursor;
  while ((node->flags & kNodeOnFiber) != 0) node = ParentOf(node);
  return node;
}

// Calls that were resumed after a fork or a pause have no frame. Gives them those that the walk
// found, as far as the two paths agree, and returns the last. Spans and the calls of other front
// ends, which a walk cannot find, are taken on trust.
Node* AdoptFrames(Thread& thread, Node* base) {
  ArenaVector<FoundCall>& found = thread.found_calls;
  if (!CollectPath(thread.tree, local.cursor, base)) return base;
  for (size_t i = thread.tree.path.size(); i-- > 0;) {
    Node* node = const_cast<Node*>(thread.tree.path[i]);
    if (IsFrameKnown(node->frame)) break;
    const FoundCall* call = found.size() != 0 ? found.end() - 1 : nullptr;
    if (call != nullptr && IdOf(call->gate) == IdOf(node->gate)) {
      if ((node->flags & format::kNodeTallied) == 0)
        FileNodeOf(node)->frame = node->frame = call->frame;
      found.Truncate(found.size() - 1);
    } else if (FunctionWithId(IdOf(node->gate)).entry().has_code) {
      break;
    } else if ((node->flags & (kNodeSpan | format::kNodeLine)) != 0 && IsFrameKnown(base->frame)) {
      node->frame = base->frame;
    } else if (call != nullptr && (node->flags & kNodeIdle) == 0 &&
               (base->flags & kNodeIdle) != 0) {
      // What encloses a session is not part of it.
      while (found.size() != 0 &&
             (i == 0 || IdOf(found.end()[-1].gate) != IdOf(thread.tree.path[i - 1]->gate))) {
        found.Truncate(found.size() - 1);
      }
    }
    base = node;
  }
  return base;
}

// Opens the found calls under `base`. Returns the gate bits that no call has taken.
uint32_t ResumeFound(Thread& thread, Node* base, uint32_t gate_bits) {
  CloseCallsUnder(thread, base, UnwindReason::kAbandoned);
  for (size_t i = thread.found_calls.size(); i-- > 0;) {
    const FoundCall& call = thread.found_calls[i];
    if (!Admits(local.cursor, call.gate)) continue;
    Node* child =
        recording().forest.FindOrAddChild(thread.tree, local.cursor, call.gate | gate_bits);
    if (child == nullptr) break;
    ResumeCall(thread, child, call.frame);
    if (!IsTallied(call.gate)) recording().file.NoteAnomaly(format::Anomaly::kFramesResumed);
    gate_bits = 0;
  }
  return gate_bits;
}

// Code that LTO has inlined calls the hooks from its host, which has done so first.
void LearnCode(CodeOwner* owner, uint32_t id, bool may_be_inlined) {
  if (owner == nullptr || id == 0 || (may_be_inlined && owner->id != 0)) return;
  Publish(owner->id, id);
  FunctionWithId(id).entry().has_code = true;
}

}  // namespace

bool QuickLocate(const Thread& thread, const Site& site, Callers* callers) {
  constexpr uint32_t kMaxFrames = 128;
  const Node* cursor = local.cursor;
  callers->tallied_count = callers->frames = 0;
  callers->on_fiber = false;
  QuickWalk walk(site);
  if (walk.Next() != QuickWalk::Result::kFrame) return false;
  if ((site.frame & abi::kFrameMayBeShared) != 0 && IsOpenAt(cursor, walk.frame(), 0)) return true;
  for (; callers->frames < kMaxFrames; ++callers->frames) {
    const QuickWalk::Result result = walk.Next();
    if (result == QuickWalk::Result::kUnknown) return false;
    if (result == QuickWalk::Result::kOutermost) {
      if (thread.outermost_frame == 0) return false;
      callers->on_fiber = !IsOwnOutermostFrame(thread, walk.frame());
      return callers->on_fiber ? (cursor->flags & kNodeOnFiber) == 0 : cursor->parent == 0;
    }
    if (IsOpenAt(cursor, walk.frame(), walk.id())) return true;
    const uint32_t gate = GateOf(walk.id());
    if (gate == 0 || !Admits(cursor, gate)) continue;
    if (!IsTallied(gate) || callers->tallied_count == Callers::kMaxTallied) return false;
    callers->tallied[callers->tallied_count++] = gate;
  }
  return false;
}

bool IsAmongLostCalls(const Thread& thread, const Node* known_child, uintptr_t frame) {
  const uint64_t cursor_frame = local.cursor->frame;
  return thread.is_full && frame < cursor_frame &&
         (known_child == nullptr ||
          (IsFrameKnown(cursor_frame) && cursor_frame - frame > kLongestWalkBytes));
}

Located Locate(Thread& thread, const Site& site, uint32_t id, Self self) {
  const bool may_be_inlined = (site.frame & abi::kFrameMayBeShared) != 0;
  thread.found_calls.Truncate(0);
  OpenCalls open(local.cursor);
  CarefulWalk walk(site);
  Node* base = nullptr;
  uintptr_t frame = FrameAddress(site.frame);
  bool in_probe = false;
  const auto meet = [&](uint32_t frame_id) {
    if ((base = open.Find(frame, frame_id)) != nullptr || frame_id == 0) return;
    const uint32_t gate = GateOf(frame_id);
    // A signal may have come between a function's first or last instruction and its hook's work.
    const bool may_be_closed = in_probe && !IsTallied(gate);
    in_probe = false;
    const bool is_cut = frame >= thread.cut_frames.low && frame <= thread.cut_frames.high;
    if (gate != 0 && !may_be_closed && !is_cut)
      AddFound(thread, {gate, frame | (site.frame & abi::kFrameMayBeShared)});
  };

  if (walk.Next()) LearnCode(walk.owner(), id, may_be_inlined);
  if (self == Self::kCalling && walk.frame() != 0) frame = walk.frame();
  if (self != Self::kEntering || (may_be_inlined && walk.id() != id))
    meet(walk.id() != 0 ? walk.id() : id);
  while (base == nullptr && walk.Next()) {
    frame = walk.frame();
    in_probe |= walk.was_interrupted();
    meet(walk.id());
  }

  uint32_t gate_bits = 0;
  if (base == nullptr) {
    const bool near = open.next()->frame - frame < kSameStackBytes;
    if (walk.complete() && IsOwnOutermostFrame(thread, frame)) {
      thread.outermost_frame = Max(thread.outermost_frame, frame);
      base = AdoptFrames(thread, thread.tree.root);
    } else if (!walk.complete() && (near || (MayBeOnOwnStack(thread, frame) &&
                                             (local.cursor->flags & kNodeOnFiber) == 0))) {
      // Code without unwind tables has ended the walk, so only the frames' addresses tell.
      base = AdoptFrames(thread, open.next());
    } else {
      // Another stack's calls go under whatever has switched to it.
      base = InnermostOnOwnStack();
      gate_bits = kGateOnFiber;
    }
  }
  gate_bits = ResumeFound(thread, base, gate_bits);
  return {gate_bits, gate_bits == 0 && (local.cursor->flags & format::kNodeTallied) == 0};
}

void FindTalliedCalls(Thread& thread, const Node* pool, const void* context) {
  // A deeper stack loses its outer part, so that a sample takes bounded time.
  constexpr uint32_t kMaxFrames = 1024;
  thread.found_calls.Truncate(0);
  CarefulWalk walk(context);
  for (uint32_t frames = 0;
       frames < kMaxFrames && walk.Next() && !IsOpenAt(pool, walk.frame(), walk.id()); ++frames) {
    const uint32_t gate = GateOf(walk.id());
    if (IsTallied(gate) && !AddFound(thread, {gate, walk.frame()})) return;
  }
}

}  // namespace callspan::runtime
