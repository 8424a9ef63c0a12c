// SPDX-License-Identifier: Apache-2.0
#include "runtime/libcalls/under_caller.h"

#include "runtime/core/frame_distance.h"
#include "runtime/core/locate.h"
#include "runtime/core/position.h"
#include "runtime/core/recording.h"
#include "runtime/core/slow_path.h"
#include "runtime/core/step.h"

namespace callspan::runtime {
namespace {

bool IsRoot(const Node* node) { return node->parent == 0; }

bool ShowsCaller(const Node* cursor, const ReturnSite& place) {
  return (place.shows_caller || (IsRoot(cursor) && place.caller_gate != 0)) &&
         Admits(cursor, place.caller_gate);
}

// Lets the assembly take the step from the cursor, past the caller's node.
void Remember(Node* cursor, Node* child, const ReturnSite& place, uintptr_t frame) {
  if (!IsAtKnownDistance(cursor, child, frame)) {
    LearnDistance(cursor, child, frame, true);
    // A recursion in a callback goes ever further from the library's call. Trusting half as much
    // again keeps the sum of its walks linear.
    const uint64_t distance = IsFrameKnown(cursor->frame) ? Excess(cursor->frame, frame) : 0;
    if (distance > kLongestWalkBytes) LearnDistance(cursor, child, frame - distance / 2, true);
  }
  if ((child->flags & (kNodeSpecial | kNodeWide) & ~kNodeUnderTallied) == 0)
    CacheChildAt(cursor, child, place.slot);
}

bool TryEnter(uint32_t gate, const ReturnSite& place, const Site& site) {
  if (!IsUpToDate()) return false;
  if (local.thread == nullptr) return true;
  const CallTree& tree = local.thread->tree;
  Node* cursor = local.cursor;
  if (site.frame > cursor->frame) return false;
  Node* parent = ShowsCaller(cursor, place) ? FindChild(tree, cursor, place.caller_gate) : cursor;
  if (parent != nullptr && !Admits(parent, gate))
    return site.frame != cursor->frame || place.outer_thunks != 0;
  Node* child = parent != nullptr ? FindChild(tree, parent, gate) : nullptr;
  if (child == nullptr) return local.thread->is_full;
  if (!IsRoot(cursor) && !IsAtKnownDistance(cursor, child, site.frame)) {
    Callers callers;
    if (!QuickLocate(*local.thread, site, &callers))
      return IsAmongLostCalls(*local.thread, child, site.frame);
  }
  if (!TryOpen(cursor, child, site.frame)) return false;
  Remember(cursor, child, place, site.frame);
  if ((gate & kGateTimed) != 0) UseCredit(gate, child);
  return true;
}

[[gnu::noinline]] void EnterSlowly(uint32_t gate, const ReturnSite& place, const Site& site) {
  SlowPath slow(true);
  Thread* thread = slow.thread();
  if (thread == nullptr) return;
  // Only the stack tells whether the open call was left by longjmp or an exception.
  if (!IsRoot(local.cursor)) Locate(*thread, site, IdOf(gate), Self::kEntering);
  Node* cursor = local.cursor = PastTallied(local.cursor);
  const size_t node_count = thread->tree.node_count;
  if (ShowsCaller(cursor, place)) {
    if (Node* caller = recording().forest.FindOrAddChild(thread->tree, cursor, place.caller_gate))
      ResumeCall(*thread, caller, site.frame);
  }
  Node* child = OpenChild(*thread, gate, site.frame);
  if (child == nullptr) return;
  Remember(cursor, child, place, site.frame);
  if (thread->tree.node_count != node_count || (child->flags & kNodeOverflow) != 0)
    slow.Blame(gate);
}

}  // namespace

void EnterUnderCaller(uint32_t gate, const ReturnSite& place, const Site& site) {
  if (!TryEnter(gate, place, site)) EnterSlowly(gate, place, site);
}

}  // namespace callspan::runtime
