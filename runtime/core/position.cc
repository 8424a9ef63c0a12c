// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/position.h"

#include <signal.h>

#include "runtime/core/recording.h"
#include "runtime/core/sessions.h"
#include "runtime/core/task_parts.h"
#include "runtime/os/signal_action.h"

namespace callspan::runtime {
namespace {

using format::Anomaly;
using format::EventKind;
using format::UnwindReason;

void Descend(Node* child, uint64_t frame) {
  if ((child->flags & format::kNodeTallied) == 0) FileNodeOf(child)->frame = child->frame = frame;
  // A part of a task begins with signals unblocked.
  SignalFence();
  local.cursor = child;
}

void Open(Thread& thread, Node* child, uint64_t frame, bool is_call) {
  const bool is_session = (child->flags & kNodeSession) != 0;
  if (is_session) {
    BeginSession(thread, is_call);
    thread.timeline.MakeRoomForPart();
  }
  if (IsOnTimeline(child) && is_call) {
    thread.timeline.AppendEnter(child->function);
  } else if (IsOnTimeline(child)) {
    thread.timeline.AppendEvent(EventKind::kResume, {child->function});
  }
  if (is_session) BeginPart(thread, *child, frame, is_call);
  Descend(child, frame);
}

SessionEnd SessionEndFor(UnwindReason reason) {
  switch (reason) {
    case UnwindReason::kAbandoned:
      return SessionEnd::kAbandoned;
    case UnwindReason::kStopped:
      return SessionEnd::kPaused;
    case UnwindReason::kSuspended:
      return SessionEnd::kSuspended;
    case UnwindReason::kThrown:
      break;
  }
  return SessionEnd::kFinished;
}

void Ascend(Thread& thread, SessionEnd how) {
  Node* node = local.cursor;
  const uint64_t frame = node->frame;
  FileNodeOf(node)->frame = node->frame = format::kFrameClosed;
  local.cursor = ParentOf(node);
  if ((node->flags & kNodeSession) != 0) EndSessionOrPart(thread, *node, frame, how);
}

Node* CommonAncestor(Node* a, Node* b) {
  while (a != b) {
    Node*& deeper = a->depth >= b->depth ? a : b;
    deeper = ParentOf(deeper);
  }
  return a;
}

// The deepest open call whose path is the start of the collected one; those nodes are removed.
Node* MatchOpenCalls(CallTree& tree) {
  const size_t length = tree.path.size();
  Node* match = local.cursor;
  while (match->depth > length) match = ParentOf(match);
  for (const Node* node = match; node->depth != 0; node = ParentOf(node)) {
    if (node->gate != tree.path[length - node->depth]->gate) match = ParentOf(node);
  }
  tree.path.Truncate(length - match->depth);
  return match;
}

}  // namespace

bool CollectPath(CallTree& tree, const Node* node, const Node* ancestor) {
  tree.path.Truncate(0);
  for (; node != ancestor && node->parent != 0; node = ParentOf(node)) {
    if (tree.path.full()) {
      const MutexLock lock(live.mutex);
      if (!tree.path.Append(state.arena, node)) return false;
    } else {
      tree.path.AppendReserved(node);
    }
  }
  return true;
}

void OpenCall(Thread& thread, Node* child, uint64_t frame) {
  ++FileNodeOf(child)->calls;
  Open(thread, child, frame, true);
}

void ResumeCall(Thread& thread, Node* child, uint64_t frame) { Open(thread, child, frame, false); }

void MarkCut(Thread& thread, const Node* span) {
  FrameRange cut = {UINT64_MAX, 0};
  bool has_open_calls = false;
  for (const Node* call = local.cursor; call->depth > span->depth; call = ParentOf(call)) {
    has_open_calls |= !IsLine(call);
    if ((call->flags & (format::kNodeLine | kNodeSpan)) == 0 && IsFrameKnown(call->frame))
      cut = {Min(cut.low, call->frame), call->frame};
  }
  if (!has_open_calls) return;
  thread.cut_span = span;
  thread.cut_frames = cut;
}

void CloseCall(Thread& thread) {
  if (IsOnTimeline(local.cursor)) thread.timeline.AppendExit();
  Ascend(thread, SessionEnd::kFinished);
  local.cursor = PastTallied(local.cursor);
}

void CloseCallsUnder(Thread& thread, Node* ancestor, UnwindReason reason) {
  if (local.cursor->timeline_depth != ancestor->timeline_depth) {
    thread.timeline.AppendEvent(EventKind::kUnwind,
                                {ancestor->timeline_depth, static_cast<uint64_t>(reason)});
  }
  uint64_t calls = 0;
  while (local.cursor != ancestor) {
    calls += (local.cursor->flags & (format::kNodeLine | format::kNodeTallied)) == 0 ? 1 : 0;
    if (reason == UnwindReason::kStopped && (local.cursor->flags & kNodeSession) != 0)
      thread.session_is_whole = false;
    Ascend(thread, SessionEndFor(reason));
  }
  if (reason == UnwindReason::kAbandoned)
    recording().file.NoteAnomaly(Anomaly::kFramesAbandoned, calls);
}

bool MoveCursor(Thread& thread, Node* target, UnwindReason reason) {
  CallTree& tree = thread.tree;
  Node* ancestor = nullptr;
  if (Owns(tree, target)) {
    ancestor = CommonAncestor(local.cursor, target);
    if (!CollectPath(tree, target, ancestor)) return false;
  } else {
    // The usual case, and one that must not cost a walk: an inherited frame returns.
    if (local.cursor->depth == target->depth && local.cursor->gate == target->gate) return true;
    if (!CollectPath(tree, target, nullptr)) return false;
    ancestor = MatchOpenCalls(tree);
  }
  CloseCallsUnder(thread, ancestor, reason);
  recording().file.NoteAnomaly(Anomaly::kFramesResumed, tree.path.size());
  for (size_t i = tree.path.size(); i-- > 0;) {
    Node* child = recording().forest.FindOrAddChild(tree, local.cursor, tree.path[i]->gate);
    if (child == nullptr) return false;
    ResumeCall(thread, child, kFrameUnknown);
  }
  return true;
}

void CloseAbandonedCalls(Thread& thread, uint64_t frame) {
  if (!Outlives(frame, local.cursor)) return;
  // Frames on different stacks say nothing about each other.
  const stack_t signal_stack = CurrentSignalStack();
  const bool on_signal_stack = (signal_stack.ss_flags & SS_ONSTACK) != 0;
  if (!on_signal_stack && frame > thread.stack_top) return;
  const uint64_t lowest = on_signal_stack ? reinterpret_cast<uint64_t>(signal_stack.ss_sp) : 0;
  Node* survivor = local.cursor;
  while (Outlives(frame, survivor) && survivor->frame >= lowest) survivor = ParentOf(survivor);
  CloseCallsUnder(thread, survivor, UnwindReason::kAbandoned);
}

}  // namespace callspan::runtime
