// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/step.h"

#include "runtime/core/recording.h"
#include "runtime/core/sessions.h"
#include "runtime/core/task_parts.h"
#include "runtime/core/thread_tallies.h"
#include "runtime/core/time_keeping.h"

namespace callspan::runtime {
namespace {

using format::UnwindReason;

// A siglongjmp out of a probe can leave the timeline a frame away from the cursor. Stating the
// depth at every resumption puts that right.
bool TryRestateDepth(const Node* node) {
  if (node->timeline_depth >= format::kLastBit) return false;
  return TryAppend(PackedEvent(format::EventKind::kUnwind, format::kLastBit | node->timeline_depth,
                               format::kLastBit | static_cast<uint64_t>(UnwindReason::kAbandoned)));
}

}  // namespace

bool TryAdvance(uint64_t delta) {
  if (live.gap_ticks == 0 || !IsUpToDate() || MayHaveWaited(delta)) return false;
  const uint64_t low = format::kMoreBit | (delta & (format::kLastBit - 1));
  const uint64_t high = format::kLastBit | delta >> format::kNumberBits;
  if (state.has_timeline && !TryAppend(PackedEvent(format::EventKind::kAdvance, low, high)))
    return false;
  Charge(local.cursor, delta);
  return true;
}

bool MayStepAcross(const Node* node) {
  return (node->flags & (kNodeWide | kNodeOverflow)) == 0 &&
         ((node->flags & kNodeSession) == 0 || IsSessionSimple(node));
}

void FollowCursorAcross() {
  if (HasBudget() && !local.thread->is_full) FollowCursorWithTallies(*local.thread);
  // The visit may have ended meanwhile, and these stores have undone what its end did.
  if (!IsUpToDate() && IsOfEndedRecording()) local.CallHooksAgain();
}

void FinishEntryAcross(const Node* node) {
  if ((node->flags & kNodeSession) != 0) BeginSession(*local.thread, true);
  FollowCursorAcross();
}

void FinishExitAcross(const Node* node, uint64_t frame) {
  if ((node->flags & kNodeSession) != 0)
    EndSessionOrPart(*local.thread, *node, frame, SessionEnd::kFinished);
  FollowCursorAcross();
  // A rough figure: all this takes about as long as the call's hooks.
  local.bookkeeping_ps += CostsOf(format::FrontEnd::kPass).recorded.timed_ps();
}

void ExitUncommon(Token token) {
  if ((token & kTagMask) == kTagPlace) return;
  Node* node = NodeOf(token);
  Node* cursor = local.cursor;
  if (!IsUpToDate() || !MayStepAcross(node) || (cursor->flags & kNodeOverflow) != 0)
    return ExitSlow(token, false);
  if (cursor == node) {
    if ((node->flags & (format::kNodeCounted | format::kNodeHidden)) == 0 && !TryTimeExit(node))
      return ExitSlow(token, false);
  } else {
    const uint64_t delta = ReadTicks() - local.last_ticks;
    if (!IsLine(cursor) || ParentOf(cursor) != node || delta >= live.gap_ticks)
      return ExitSlow(token, false);
    Charge(cursor, delta);
  }
  const uint64_t frame = node->frame;
  SetCursor(PastTallied(ParentOf(node)));
  cursor->frame = node->frame = format::kFrameClosed;
  if ((node->flags & (kNodeSession | format::kNodeHidden)) != 0) FinishExitAcross(node, frame);
}

void Resume(Token token) {
  const Node* node = NodeOf(token);
  if (IsUpToDate() && local.cursor == node && (!state.has_timeline || TryRestateDepth(node))) {
    return;
  }
  ResumeSlow(token);
}

void EnterLine(uint32_t gate) {
  if (!IsUpToDate()) return EnterLineSlow(gate);
  Node* cursor = local.cursor;
  Node* call = IsLine(cursor) ? ParentOf(cursor) : cursor;
  if (!Admits(call, gate)) return;
  Node* line = CachedChild(call, gate);
  if (line == nullptr) line = KnownChild(call, gate);
  const uint64_t now = ReadTicks();
  const uint64_t delta = now - local.last_ticks;
  if (line == nullptr || delta >= live.gap_ticks || now >= local.poll_ticks ||
      (cursor->flags & kNodeOverflow) != 0) {
    return EnterLineSlow(gate);
  }
  Charge(cursor, delta);
  if (cursor != call) cursor->frame = format::kFrameClosed;
  AddInOneStep(line->calls, 1);
  line->frame = IsFrameKnown(call->frame) ? call->frame : kFrameUnknown;
  SetCursor(line);
}

}  // namespace callspan::runtime
