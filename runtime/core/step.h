// SPDX-License-Identifier: Apache-2.0
// The events of a call, for all front ends. Each is safe in a signal handler, also in one that
// interrupts it and never returns: every update is one instruction, and any prefix of them leaves
// a state that later events can go on from. What cannot be done so is left to a SlowPath, which
// blocks signals. None changes errno or a vector register.
//
// `frame` is as runtime/abi/probes.h defines it.
#ifndef CALLSPAN_RUNTIME_CORE_STEP_H_
#define CALLSPAN_RUNTIME_CORE_STEP_H_

#include "runtime/core/budget_keeping.h"
#include "runtime/core/step_slow.h"
#include "runtime/core/thread.h"

namespace callspan::runtime {

inline bool IsUpToDate() { return local.epoch == __atomic_load_n(&live.epoch, __ATOMIC_RELAXED); }

inline void SetCursor(Node* node) {
  SignalFence();
  local.cursor = node;
  SignalFence();
}

// A long event with two units of operands, which TryAppend can claim in one step.
constexpr uint64_t PackedEvent(format::EventKind kind, uint64_t first, uint64_t second) {
  return format::kEscape | static_cast<uint64_t>(kind) << 16 | first << 32 | second << 48;
}

// An event is claimed in place. If a handler got there first, the slow path finds the true end.
template <typename Event>
bool TryAppend(Event event) {
  uint32_t offset = __atomic_load_n(&local.events_size, __ATOMIC_RELAXED);
  if (kClaimsNeedAlignment) offset = RoundUp(offset, sizeof(Event));
  if (offset >= live.timeline_limit || !ClaimInOneStep(local.events + offset, event)) return false;
  local.events_size = offset + sizeof(Event);
  return true;
}

// Adding the delta, rather than storing the time, keeps the sum right if a handler intervenes.
inline void Charge(Node* node, uint64_t delta) {
  AddInOneStep(local.last_ticks, delta);
  AddInOneStep(node->self_ticks, delta);
}

// Puts a gap that is too long for an event, but no wait, on the timeline and the cursor.
bool TryAdvance(uint64_t delta);

// Entering or leaving a session or a hidden call crosses the border of what is shown. These say
// whether that can do without a slow path, and do what it needs beside the step.
bool MayStepAcross(const Node* node);
void FollowCursorAcross();
void FinishEntryAcross(const Node* node);
void FinishExitAcross(const Node* node, uint64_t frame);

// The node for a call under `parent`; null if there is none yet.
inline Node* KnownChild(Node* parent, uint32_t gate) {
  Node* child = FindChild(local.thread->tree, parent, gate);
  if (child != nullptr && IsCacheable(child)) CacheChild(parent, child);
  return child;
}

// Steps from the cursor to `child`, which is under it, unless that needs a slow path.
[[gnu::always_inline]] inline bool TryOpen(Node* cursor, Node* child, uintptr_t frame) {
  const bool is_boundary = (child->flags & (kNodeSession | format::kNodeHidden | kNodeWide)) != 0;
  if (is_boundary && !MayStepAcross(child)) [[unlikely]]
    return false;
  if ((child->flags & (format::kNodeCounted | format::kNodeHidden)) == 0) {
    uint64_t delta = ReadTicks() - local.last_ticks;
    if (delta >= live.gap_ticks) [[unlikely]] {
      if (!TryAdvance(delta)) return false;
      delta = 0;
    }
    if (state.has_timeline && !TryAppend(static_cast<uint32_t>(delta + 1) |
                                         uint32_t{child->event_code} << 16)) [[unlikely]] {
      return false;
    }
    Charge(cursor, delta);
  }
  AddInOneStep(child->calls, 1);
  child->frame = frame;
  SetCursor(child);
  if (is_boundary) [[unlikely]]
    FinishEntryAcross(child);
  return true;
}

// For a call that gets no node, but whose hooks have run.
inline Token SkipCall() {
  local.skipped_ps += live.skipped_ps;
  return 0;
}

// For the front ends that know a call's caller without the stack's help, and for spans, whose
// `frame` has kFrameLoose.
[[gnu::always_inline]] inline Token Enter(uint32_t gate, uintptr_t frame) {
  Node* parent = local.cursor;
  if (!IsUpToDate() || (Outlives(frame, parent) && (frame & kFrameLoose) == 0)) [[unlikely]] {
    return EnterSlow(gate, frame);
  }
  Node* child = CachedChild(parent, gate);
  if (child == nullptr) [[unlikely]] {
    if (!Admits(parent, gate)) return SkipCall();
    child = KnownChild(parent, gate);
    if (child == nullptr) return local.thread->is_full ? 0 : EnterSlow(gate, frame);
  }
  if (!TryOpen(parent, child, FrameUnder(parent, frame))) [[unlikely]]
    return EnterSlow(gate, frame);
  if ((gate & kGateTimed) != 0) UseCredit(gate, child);
  return TokenOf(child);
}

// Charges the time up to the exit of the timed call at the cursor, unless that needs a slow path.
[[gnu::always_inline]] inline bool TryTimeExit(Node* node) {
  const uint64_t now = ReadTicks();
  uint64_t delta = now - local.last_ticks;
  if (now >= local.poll_ticks) [[unlikely]]
    return false;
  if (delta >= live.gap_ticks) [[unlikely]] {
    if (!TryAdvance(delta)) return false;
    delta = 0;
  }
  if (state.has_timeline && !TryAppend(static_cast<format::Unit>(format::kExitBit | delta)))
      [[unlikely]] {
    return false;
  }
  Charge(node, delta);
  return true;
}

// Exits that are not of a plain timed call at the cursor.
void ExitUncommon(Token token);

// The token is not zero, here and below.
[[gnu::always_inline]] inline void Exit(Token token) {
  Node* node = local.cursor;
  if (token != (reinterpret_cast<Token>(node) | kTagTimed)) return ExitUncommon(token);
  if (!TryTimeExit(node)) [[unlikely]]
    return ExitSlow(token, false);
  SetCursor(ParentOf(node));
  node->frame = format::kFrameClosed;
}

// The call goes on after a longjmp, a vfork or a switch of stacks.
void Resume(Token token);

// A statement of the innermost call begins.
void EnterLine(uint32_t gate);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_STEP_H_
