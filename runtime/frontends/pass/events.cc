// SPDX-License-Identifier: Apache-2.0
#include "runtime/frontends/pass/events.h"

#include "runtime/abi/mailbox.h"
#include "runtime/callers/careful_walk.h"
#include "runtime/callers/quick_walk.h"
#include "runtime/core/frame_distance.h"
#include "runtime/core/locate.h"
#include "runtime/core/position.h"
#include "runtime/core/recording.h"
#include "runtime/core/slow_path.h"
#include "runtime/core/step.h"
#include "runtime/core/task_stays.h"
#include "runtime/core/thread_tallies.h"
#include "runtime/frontends/pass/announcing.h"
#include "runtime/lifecycle/mailbox.h"
#include "runtime/lifecycle/visits.h"

namespace callspan::runtime {
namespace {

using format::UnwindReason;

// The budget may change a gate between a probe's test and its call of the hook.
uint32_t TallyOf(uint64_t word) {
  return word >= abi::kTallyBias
             ? static_cast<uint32_t>((word - abi::kTallyBias) / sizeof(uint64_t))
             : 0;
}

uint32_t IdInWord(uint64_t word) {
  const uint32_t tally = TallyOf(word);
  return IdOf(tally != 0 ? LoadShared(TalliedFunction(tally).entry().gate)
                         : static_cast<uint32_t>(word));
}

const abi::ProbeRecord* RecordOf(uint64_t word) {
  if (abi::IsKnock(word)) return KnockedRecord(word);
  const Function function = FunctionWithId(IdInWord(word));
  return &function.group->module->attachment->records[function.index];
}

// Returns the gate that the function has afterwards, so that the call which begins a visit is in
// it.
uint64_t AnswerAtEntry(uint64_t word) {
  const abi::ProbeRecord* record = RecordOf(word);
  AnswerKnock();
  return record != nullptr ? LoadShared(record->gate) : 0;
}

// Lets the hooks' assembly take this step by itself. Where callers may be tallied, only the exact
// distance of a direct call shows that there is none.
void LearnStep(const Node* parent, Node* child, uintptr_t frame, bool is_direct) {
  if (!MayTally() || is_direct) LearnDistance(parent, child, frame, !MayTally());
}

// What a quick walk costs, in units of a timed call: about one, and as much again for some frames.
int32_t WalkUnits(const Callers& callers) {
  return static_cast<int32_t>(1 + (callers.frames + 2 * callers.tallied_count) / 4);
}

void AccountWalk(const Callers& callers) {
  local.bookkeeping_ps += WalkUnits(callers) * CostsOf(format::FrontEnd::kPass).recorded.timed_ps();
}

// Calls under these get no node, so it does not matter who makes them.
bool IsInsideUnshown(const Node* cursor, uint32_t gate, uintptr_t frame) {
  return !Admits(cursor, gate) &&
         (FrameAddress(frame) <= cursor->frame || (cursor->frame & kFrameLoose) != 0) &&
         (frame != cursor->frame || (frame & abi::kFrameMayBeShared) != 0);
}

bool TryEnter(uint32_t gate, const Site& site) {
  Node* cursor = local.cursor;
  if (IsInsideUnshown(cursor, gate, site.frame)) {
    SkipCall();
    if ((gate & kGateTimed) != 0) UseCredit(gate, nullptr);
    return true;
  }
  if (!Admits(cursor, gate)) return false;
  Node* child = CachedChild(cursor, gate);
  if (child == nullptr) child = KnownChild(cursor, gate);
  int32_t units = 1;
  // A session has no callers, and those of a hidden call are not shown.
  const bool is_placed =
      child != nullptr &&
      (IsAtKnownDistance(cursor, child, site.frame) ||
       ((child->flags & (kNodeSession | format::kNodeHidden)) != 0 &&
        !Outlives(site.frame, cursor) && MayBeOnOwnStack(*local.thread, site.frame)));
  if (!is_placed) {
    Callers callers;
    if (HasLostItsExit(cursor)) return false;
    if (!QuickLocate(*local.thread, site, &callers))
      return IsAmongLostCalls(*local.thread, child, site.frame);
    uint32_t gate_bits = callers.on_fiber ? kGateOnFiber : 0;
    Node* parent = cursor;
    for (uint32_t i = callers.tallied_count; i-- > 0 && parent != nullptr; gate_bits = 0) {
      parent = FindChild(local.thread->tree, parent, callers.tallied[i] | gate_bits);
    }
    if (parent != cursor || gate_bits != 0) {
      child = parent != nullptr ? FindChild(local.thread->tree, parent, gate | gate_bits) : nullptr;
    } else if (child != nullptr) {
      LearnStep(cursor, child, site.frame, callers.frames == 0);
    }
    AccountWalk(callers);
    units += WalkUnits(callers);
  }
  if (child == nullptr) return local.thread->is_full;
  if (!TryOpen(cursor, child, site.frame)) return false;
  if ((gate & kGateTimed) != 0) UseCredit(gate, child, units);
  return true;
}

// Whether the cursor is the caller by a distance that has been seen before.
bool IsKnownStep(const Thread& thread, uint32_t gate, uintptr_t frame) {
  const Node* child = FindChild(thread.tree, local.cursor, gate);
  return child != nullptr && IsAtKnownDistance(local.cursor, child, frame);
}

void EnterSlowly(uint32_t gate, const Site& site) {
  SlowPath slow(true);
  Thread* thread = slow.thread();
  if (thread == nullptr) return;
  Callers callers;
  const bool is_step = IsKnownStep(*thread, gate, site.frame);
  const size_t node_count = thread->tree.node_count;
  // A function's first call walks the stack in any case, to learn where its code is.
  const bool is_quick = is_step || (FunctionWithId(IdOf(gate)).entry().has_code &&
                                    QuickLocate(*thread, site, &callers) &&
                                    callers.tallied_count == 0 && !callers.on_fiber);
  const Located located =
      is_quick ? Located{0, true} : Locate(*thread, site, IdOf(gate), Self::kEntering);
  Node* parent = local.cursor;
  Node* child = OpenChild(*thread, gate | located.gate_bits, site.frame);
  if (child != nullptr && !is_step && located.is_adjacent) {
    LearnStep(parent, child, site.frame, is_quick && callers.frames == 0);
  }
  // A thread's first paths are part of what it costs to start one. They are its outermost calls,
  // without which its waits would have no timed caller to go to.
  constexpr size_t kFirstPaths = 16;
  const bool is_new = thread->tree.node_count != node_count;
  if ((is_new ? node_count > kFirstPaths : !is_quick) ||
      (child != nullptr && (child->flags & kNodeOverflow) != 0))
    slow.Blame(gate);
}

void Tally(uint32_t tally) {
  const SlowPath slow(true);
  if (slow.thread() == nullptr) return;
  RequireSamples(*slow.thread());
  AddTally(*slow.thread(), tally);
}

// The open call of that function at the frame, with only its statements and spans, or calls that
// were inlined in it, below. A signal handler may have cleared the frame of the innermost.
Node* OpenCallAt(uint32_t id, uintptr_t frame) {
  Node* node = local.cursor;
  if (node->frame == format::kFrameClosed && IsCallOf(node, id)) return node;
  for (; node->frame == frame; node = ParentOf(node)) {
    if (IdOf(node->gate) == id) return node;
  }
  return nullptr;
}

// Whether a call that has no node at the cursor had none when it began.
bool WasUnrecorded(uint64_t word, uintptr_t frame) {
  const Node* cursor = local.cursor;
  if ((cursor->flags & kNodeIdle) != 0) return (word & kGatesOutsideSessions) == 0;
  if ((cursor->flags & kNodeBarrier) != 0 || local.thread->is_full) return frame <= cursor->frame;
  // The function that began a span, or entered a task, may return before that ends.
  return IsFrameKnown(cursor->frame) && (cursor->frame & kFrameLoose) != 0 &&
         (cursor->flags & (kNodeSpan | kNodeSession)) != 0;
}

void ExitSlowly(uint64_t word, const Site& site) {
  const uint32_t id = IdInWord(word);
  if (IsSurelyPaused() && !IsCallOf(local.cursor, id)) return;
  SlowPath slow(false);
  Thread* thread = slow.thread();
  if (thread == nullptr) {
    if (IsCallOf(local.cursor, id)) MoveParkedCursor(ParentOf(local.cursor));
    return;
  }
  Node* node = OpenCallAt(id, site.frame);
  // A call that ended with the span above it must not be resumed.
  if (node == nullptr && site.frame >= thread->cut_frames.low &&
      site.frame <= thread->cut_frames.high) {
    if (site.frame == thread->cut_frames.high) thread->cut_frames = {};
    return;
  }
  if (node == nullptr) {
    Locate(*thread, site, id, Self::kRunning);
    node = OpenCallAt(id, site.frame);
    if (TallyOf(word) == 0) slow.Blame(static_cast<uint32_t>(word));
  }
  if (node == nullptr) return;
  CloseCallsUnder(*thread, node, UnwindReason::kAbandoned);
  CloseCall(*thread);
}

void Rejoin(const Site& site) {
  if (IsSurelyPaused()) return;
  SlowPath slow(false);
  if (slow.thread() == nullptr) return;
  const Node* before = local.cursor;
  Locate(*slow.thread(), site, 0, Self::kRunning);
  // The timed calls that were resumed on a fiber, or else those that were left, made this needed.
  const Node* after = PastTallied(local.cursor);
  if ((after->flags & kNodeOnFiber) != 0) {
    slow.Blame(after->gate);
  } else if (after->depth < before->depth) {
    slow.Blame(before->gate);
  }
}

// After a call that may have taken the thread elsewhere. Returns false unless the cursor is still
// the site's own call.
bool IsStillOpen(const Site& site) {
  if (!IsUpToDate() || local.cursor->frame != site.frame) return false;
  Resume(TokenOf(local.cursor));
  return true;
}

bool WantsNode(uint32_t id) {
  const uint32_t gate = GateOf(id);
  return gate != 0 && !IsTallied(gate) && Admits(local.cursor, gate);
}

// Zero if the unwind tables do not tell.
uintptr_t FrameAt(const Site& site) {
  QuickWalk quick(site);
  if (quick.Next() == QuickWalk::Result::kFrame) return quick.frame();
  const SignalBlock block;
  CarefulWalk careful(site);
  return careful.Next() ? careful.frame() : 0;
}

}  // namespace

void callspan_step_enter(uint64_t word, const Site* site) {
  if (TallyOf(word) == 0 && IsUpToDate() && TryEnter(static_cast<uint32_t>(word), *site)) return;
  // A process that was idle still has the gates of its last visit.
  if (abi::IsKnock(word) || (state.visit != nullptr && IsRequestWaiting())) {
    word = AnswerAtEntry(word);
    if (abi::IsKnock(word)) return;
  }
  const auto gate = static_cast<uint32_t>(word);
  if (!state.timed) return AnnounceCall(gate);
  if (IsSurelyPaused()) return;
  if (const uint32_t tally = TallyOf(word); tally != 0) return Tally(tally);
  EnterSlowly(gate, *site);
}

void callspan_step_exit(uint64_t word, const Site* site) {
  if (IsUpToDate()) {
    if (const Node* node = OpenCallAt(IdInWord(word), site->frame)) return Exit(TokenOf(node));
    if (WasUnrecorded(word, site->frame)) return;
  }
  if (abi::IsKnock(word)) return AnswerKnock();
  if (state.timed) ExitSlowly(word, *site);
}

bool callspan_step_tail(uint64_t word, const Site* site) {
  if (local.cursor->frame == site->frame && local.cursor->depth < abi::kTailCallDepth) return true;
  callspan_step_exit(word, site);
  return false;
}

void callspan_step_rejoined(uint64_t /*word*/, const Site* site) {
  // One general hook costs about as much as half a timed call.
  local.skipped_ps += CostsOf(format::FrontEnd::kPass).recorded.timed_ps() / 2;
  // If the cursor is above the site, a longjmp has left no recorded call.
  if (IsStillOpen(*site) ||
      (IsUpToDate() && site->frame < local.cursor->frame && local.cursor->frame != kFrameUnknown))
    return;
  Rejoin(*site);
}

void callspan_step_switched(uint64_t /*word*/, const Site* site) {
  FollowFiber(*site);
  if (IsStillOpen(*site)) return;
  if (IsUpToDate()) {
    if (local.thread == nullptr) return;
    QuickWalk own(*site);
    Callers callers;
    if (own.Next() == QuickWalk::Result::kFrame && !WantsNode(own.id()) &&
        QuickLocate(*local.thread, *site, &callers)) {
      local.skipped_ps += WalkUnits(callers) * CostsOf(format::FrontEnd::kPass).recorded.timed_ps();
      return;
    }
  }
  Rejoin(*site);
}

void callspan_step_line(uint64_t word, const Site* /*site*/) {
  if (abi::IsKnock(word)) return AnswerKnock();
  EnterLine(static_cast<uint32_t>(word));
}

void OnUnwind(uintptr_t pc, uintptr_t stack_pointer, uintptr_t frame_pointer, bool leaves) {
  // An open call further below than this may be on another stack, and is left for Locate.
  constexpr uintptr_t kReach = 64 << 10;
  if (!IsUpToDate() || local.cursor->function == 0) return;
  const uintptr_t frame = FrameAt({0, frame_pointer, 0, stack_pointer, pc});
  const auto is_left = [&](const Node* node) {
    const uintptr_t address = FrameAddress(node->frame);
    return (node->frame & kFrameLoose) == 0 && address < frame + (leaves ? 1 : 0) &&
           address + kReach > stack_pointer;
  };
  if (!is_left(local.cursor)) return;
  if (!state.has_timeline && !is_left(PastTallied(ParentOf(local.cursor))))
    return Exit(TokenOf(local.cursor));
  const SlowPath slow(false);
  if (slow.thread() == nullptr) return;
  Node* survivor = local.cursor;
  while (is_left(survivor)) survivor = PastTallied(ParentOf(survivor));
  CloseCallsUnder(*slow.thread(), survivor, UnwindReason::kThrown);
}

}  // namespace callspan::runtime
