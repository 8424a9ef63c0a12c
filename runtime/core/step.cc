// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/step.h"

namespace callspan::runtime {
namespace {

using format::UnwindReason;

bool IsLine(const Node* node) { return (node->flags & format::kNodeLine) != 0; }

// A siglongjmp out of a probe can leave the timeline a frame away from the cursor. Stating the
// depth at every resumption puts that right.
bool TryRestateDepth(const Node* node) {
  if (node->timeline_depth >= format::kLastBit) return false;
  return TryAppend(format::kEscape | static_cast<uint64_t>(format::EventKind::kUnwind) << 16 |
                   uint64_t{format::kLastBit | node->timeline_depth} << 32 |
                   (format::kLastBit | static_cast<uint64_t>(UnwindReason::kAbandoned)) << 48);
}

}  // namespace

void ExitUncommon(Token token) {
  const Token tag = token & abi::kTokenTagMask;
  if (tag == kTagPlace) return;
  Node* node = NodeOf(token);
  Node* cursor = local.cursor;
  if (IsUpToDate() && ((node->flags | cursor->flags) & (kNodeSession | kNodeOverflow)) == 0) {
    if (cursor == node && tag != kTagTimed) {
      node->frame = format::kFrameClosed;
      return SetCursor(ParentOf(node));
    }
    if (IsLine(cursor) && ParentOf(cursor) == node) {
      const uint64_t delta = ReadTicks() - local.last_ticks;
      if (delta < live.gap_ticks) {
        Charge(cursor, delta);
        cursor->frame = node->frame = format::kFrameClosed;
        return SetCursor(ParentOf(node));
      }
    }
  }
  ExitSlow(token, false);
}

void ExitByException(Token token) {
  if ((token & abi::kTokenTagMask) == kTagPlace) return Catch(token);
  if (!state.has_timeline && local.cursor == NodeOf(token)) return Exit(token);
  ExitSlow(token, true);
}

void Catch(Token token) {
  const Node* cursor = local.cursor;
  if (cursor == NodeOf(token) || (IsLine(cursor) && ParentOf(cursor) == NodeOf(token))) return;
  ResumeSlow(token, UnwindReason::kThrown);
}

void Resume(Token token) {
  const Node* node = NodeOf(token);
  if (IsUpToDate() && local.cursor == node && (!state.has_timeline || TryRestateDepth(node))) {
    return;
  }
  ResumeSlow(token, UnwindReason::kAbandoned);
}

void EnterLine(uint32_t gate) {
  if (!IsUpToDate()) return EnterLineSlow(gate);
  Node* cursor = local.cursor;
  Node* call = IsLine(cursor) ? ParentOf(cursor) : cursor;
  if (!Admits(call, gate)) return;
  Node* line = CachedChild(call, gate);
  if (line == nullptr) line = UncachedChild(call, gate);
  const uint64_t now = ReadTicks();
  const uint64_t delta = now - local.last_ticks;
  if (line == nullptr || delta >= live.gap_ticks || now >= local.poll_ticks ||
      (cursor->flags & kNodeOverflow) != 0) {
    return EnterLineSlow(gate);
  }
  Charge(cursor, delta);
  if (cursor != call) cursor->frame = format::kFrameClosed;
  AddInOneStep(line->calls, 1);
  SetCursor(line);
  line->frame = call->frame;
}

}  // namespace callspan::runtime
