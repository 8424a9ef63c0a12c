// SPDX-License-Identifier: Apache-2.0
// The events of a call, for all front ends. Each is safe in a signal handler, also in one that
// interrupts it and never returns: every update is one instruction, and any prefix of them leaves
// a state that later events can go on from. What cannot be done so is left to a ...Slow function,
// which blocks signals. None changes errno or a vector register.
//
// `frame` is as runtime/abi/probes.h defines it.
#ifndef CALLSPAN_RUNTIME_CORE_STEP_H_
#define CALLSPAN_RUNTIME_CORE_STEP_H_

#include <stdint.h>

#include "runtime/core/step_slow.h"
#include "runtime/core/thread.h"
#include "runtime/functions/gate.h"
#include "runtime/process/process_state.h"
#include "runtime/tree/call_tree.h"

namespace callspan::runtime {

inline bool IsUpToDate() { return local.epoch == __atomic_load_n(&live.epoch, __ATOMIC_RELAXED); }

inline void SetCursor(Node* node) {
  SignalFence();
  local.cursor = node;
  SignalFence();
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

// The child for a gate that missed its slot; null if that needs a slow path.
inline Node* UncachedChild(Node* parent, uint32_t gate) {
  Node* child = FindChild(local.thread->tree, parent, gate);
  if (child == nullptr || (child->flags & (kNodeSession | kNodeWide)) != 0) return nullptr;
  if ((child->flags & format::kNodeHidden) == 0) CacheChild(parent, child);
  return child;
}

// `frame` may be kFrameUnknown.
[[gnu::always_inline]] inline Token Enter(uint32_t gate, uintptr_t frame) {
  if (!IsUpToDate()) [[unlikely]] {
    return EnterOutOfDate(gate, frame);
  }
  Node* parent = local.cursor;
  if (Outlives(frame, parent) && frame != kFrameUnknown) [[unlikely]] {
    return EnterSlow(gate, frame);
  }
  Node* child = CachedChild(parent, gate);
  if (child == nullptr) [[unlikely]] {
    if (!Admits(parent, gate)) return TokenOfSkipped(parent, gate);
    child = UncachedChild(parent, gate);
    if (child == nullptr) return EnterSlow(gate, frame);
  }
  const auto address = reinterpret_cast<Token>(child);
  if ((gate & abi::kGateHooked) == 0) {
    AddInOneStep(child->calls, 1);
    SetCursor(child);
    return address | kTagCounted;
  }
  const bool hidden = (gate & kGateHidden) != 0;
  if (!hidden) [[likely]] {
    const uint64_t delta = ReadTicks() - local.last_ticks;
    if (delta >= live.gap_ticks ||
        (state.has_timeline && !TryAppend(static_cast<uint32_t>(delta + 1) |
                                          uint32_t{child->event_code} << 16))) [[unlikely]] {
      return EnterSlow(gate, frame);
    }
    Charge(parent, delta);
  }
  AddInOneStep(child->calls, 1);
  SetCursor(child);
  child->frame = frame;
  return address | (hidden ? kTagSpecial : kTagTimed);
}

// Exits that are not of a timed call at the cursor.
void ExitUncommon(Token token);

// The token is not zero, here and below.
[[gnu::always_inline]] inline void Exit(Token token) {
  Node* node = local.cursor;
  if (token != (reinterpret_cast<Token>(node) | kTagTimed)) return ExitUncommon(token);
  const uint64_t now = ReadTicks();
  const uint64_t delta = now - local.last_ticks;
  if (delta >= live.gap_ticks || now >= local.poll_ticks ||
      (state.has_timeline && !TryAppend(static_cast<format::Unit>(format::kExitBit | delta))))
      [[unlikely]] {
    return ExitSlow(token, false);
  }
  Charge(node, delta);
  node->frame = format::kFrameClosed;
  SetCursor(ParentOf(node));
}

// An exception leaves the call.
void ExitByException(Token token);

// The call goes on, and whatever it had called has ended by an exception.
void Catch(Token token);

// The call goes on after a longjmp, a vfork or a switch of stacks.
void Resume(Token token);

// A statement of the innermost call begins.
void EnterLine(uint32_t gate);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_STEP_H_
