// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/step_slow.h"

#include "runtime/core/position.h"
#include "runtime/core/recording.h"
#include "runtime/core/slow_path.h"

namespace callspan::runtime {
namespace {

using format::UnwindReason;

// A call that ended with the span above it must not bring that span back. Returns whether `node` is
// one, having moved the cursor to where the span was begun.
bool SettleIfCutOff(Thread& thread, Node* node, UnwindReason reason) {
  const Node* span = thread.cut_span;
  if (span == nullptr || node->depth <= span->depth) return false;
  while (node->depth > span->depth) node = ParentOf(node);
  if (node->gate != span->gate) return false;
  MoveCursor(thread, ParentOf(node), reason);
  return true;
}

// At its first call, a function gets a slot that its caller's other callees have left free.
uint32_t WithSlot(uint32_t gate, const Node* parent) {
  const Function function = FunctionWithId(IdOf(gate));
  FunctionEntry& entry = function.entry();
  if (LoadShared(entry.file_id) != 0) return gate;
  const MutexLock lock(live.mutex);
  if (!IsRecording() || entry.file_id != 0 || entry.gate != (gate & ~kGateOnFiber)) return gate;
  uint32_t slot = recording().functions.size() % format::kNodeSlots;
  for (uint32_t tries = 0; tries < format::kNodeSlots && parent->slots[slot] != kEmptySlot;
       ++tries) {
    slot = (slot + 1) % format::kNodeSlots;
  }
  entry.slot = static_cast<uint8_t>(slot);
  function.SetGate((entry.gate & ~kGateSlotMask) | slot);
  return (gate & ~kGateSlotMask) | slot;
}

}  // namespace

Node* OpenChild(Thread& thread, uint32_t gate, uintptr_t frame) {
  Node* parent = local.cursor;
  if (!Admits(parent, gate)) return nullptr;
  Node* child = recording().forest.FindOrAddChild(thread.tree, parent, WithSlot(gate, parent));
  if (child == nullptr) {
    recording().file.NoteAnomaly(format::Anomaly::kCallsLost);
    thread.is_full = true;
    return nullptr;
  }
  // Otherwise the span would not end with the call, nor show under it.
  if ((child->flags & kNodeSpan) != 0 && parent->function != 0)
    FunctionWithId(IdOf(parent->gate)).entry().stays_timed = true;
  if ((child->flags & format::kNodeCounted) != 0) RequireSamples(thread);
  if (IsCacheable(child)) CacheChild(parent, child);
  OpenCall(thread, child, FrameUnder(parent, frame));
  return child;
}

void CloseAt(Thread& thread, Node* node, bool thrown) {
  if (thread.work.was_evicted) return;
  const UnwindReason reason = thrown ? UnwindReason::kThrown : UnwindReason::kAbandoned;
  if (local.cursor != node && SettleIfCutOff(thread, node, reason)) {
    if (node->depth == thread.cut_span->depth + 1) thread.cut_span = nullptr;
    return;
  }
  if (local.cursor != node && !MoveCursor(thread, node, reason)) return;
  if (thrown) {
    CloseCallsUnder(thread, ParentOf(local.cursor), reason);
  } else {
    CloseCall(thread);
  }
}

Token EnterSlow(uint32_t gate, uintptr_t frame) {
  if (IsSurelyPaused()) return 0;
  SlowPath slow(true);
  Thread* thread = slow.thread();
  if (thread == nullptr) return 0;
  if ((frame & kFrameLoose) == 0) CloseAbandonedCalls(*thread, frame);
  const size_t node_count = thread->tree.node_count;
  const Node* child = OpenChild(*thread, gate, frame);
  if (child == nullptr) return 0;
  if (thread->tree.node_count != node_count || (child->flags & kNodeSpecial) != 0) slow.Blame(gate);
  return TokenOf(child);
}

void EnterLineSlow(uint32_t gate) {
  if (live.owns_state && !IsRecording()) return;
  const SlowPath slow(true);
  if (slow.thread() == nullptr) return;
  if (IsLine(local.cursor)) CloseCall(*slow.thread());
  OpenChild(*slow.thread(), gate,
            IsFrameKnown(local.cursor->frame) ? local.cursor->frame : kFrameUnknown);
}

void ExitSlow(Token token, bool thrown) {
  const SlowPath slow(false);
  Node* node = NodeOf(token);
  if (slow.thread() == nullptr) return MoveParkedCursor(ParentOf(node));
  CloseAt(*slow.thread(), node, thrown);
}

void ResumeSlow(Token token) {
  const SlowPath slow(false);
  Node* node = NodeOf(token);
  Thread* thread = slow.thread();
  constexpr UnwindReason kReason = UnwindReason::kAbandoned;
  if (thread == nullptr) return MoveParkedCursor(node);
  if (local.cursor != node) {
    if (!SettleIfCutOff(*thread, node, kReason)) MoveCursor(*thread, node, kReason);
  } else {
    thread->timeline.AppendEvent(format::EventKind::kUnwind,
                                 {node->timeline_depth, static_cast<uint64_t>(kReason)});
  }
}

}  // namespace callspan::runtime
