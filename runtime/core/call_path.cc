// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/call_path.h"

#include "runtime/callers/careful_walk.h"
#include "runtime/callers/quick_walk.h"
#include "runtime/core/locate.h"
#include "runtime/core/recording.h"
#include "runtime/core/slow_path.h"
#include "runtime/core/step.h"
#include "runtime/functions/added_functions.h"
#include "runtime/functions/selection.h"
#include "runtime/functions/tallies.h"
#include "runtime/os/own_code.h"

namespace callspan::runtime {
namespace {

// The gates of the frames between a site and the cursor, innermost first.
struct Gates {
  bool full() const { return count == kMostCallers; }

  uint32_t list[kMostCallers];
  uint32_t count = 0;
};

// A thread that makes no timed call must still obey `callspan control` and CALLSPAN_DURATION.
bool IsPollDue() {
  static constinit __thread uint8_t calls = 0;
  return ++calls == 0 && (ReadTicks() >= local.poll_ticks || ControlIsPending());
}

// Whether the cursor is the whole path, so that no walk is needed.
bool IsCursorExact(const Node* cursor, const Site& site) {
  if (!ShowsCallees(cursor)) return true;
  if (!HasFunctions()) return false;
  return !HasPluginProbes() ||
         (TallyCount() == 0 && IsFrameKnown(cursor->frame) && site.frame < cursor->frame);
}

bool QuickCollect(const Node* cursor, const Site& site, Gates& gates) {
  constexpr uint32_t kMostFrames = 4 * kMostCallers;
  const bool names_all = !HasFunctions();
  QuickWalk walk(site);
  for (uint32_t frames = 0; frames < kMostFrames; ++frames) {
    const QuickWalk::Result result = walk.Next();
    if (result == QuickWalk::Result::kUnknown) return false;
    if (result == QuickWalk::Result::kOutermost) return cursor->parent == 0;
    if (IsOpenAt(cursor, walk.frame(), walk.id()) && (walk.id() != 0 || !names_all)) return true;
    uint32_t gate = GateOf(walk.id());
    if (gate != 0 && !IsTallied(gate)) return false;
    if (names_all && walk.owner() != nullptr) {
      gate = LoadShared(walk.owner()->caller_gate);
      if (gate == 0) return false;
    }
    if (gate != 0) gates.list[gates.count++] = gate;
    if (gates.full()) return names_all;
  }
  return false;
}

Node* KnownPath(const Site& site) {
  Node* node = local.cursor;
  if (local.thread == nullptr || IsPollDue()) return nullptr;
  if (IsCursorExact(node, site)) return node;
  Gates gates;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  if (!QuickCollect(node, site, gates)) return nullptr;
  while (node != nullptr && gates.count != 0 && (node->flags & kNodeBarrier) == 0)
    node = FindChild(local.thread->tree, node, gates.list[--gates.count]);
  return node;
}

[[gnu::noinline]] Node* AddCallers(Thread& thread, const Site& site) {
  Node* node = local.cursor;
  Gates gates;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (CarefulWalk walk(site); !gates.full() && walk.Next();) {
    if (walk.id() != 0 && IsOpenAt(node, walk.frame(), walk.id())) break;
    const uint32_t gate = walk.owner() != nullptr ? CallerGateOf(*walk.owner()) : 0;
    if (gate != 0) gates.list[gates.count++] = gate;
  }
  while (gates.count != 0 && ShowsCallees(node)) {
    Node* child = recording().forest.FindOrAddChild(thread.tree, node, gates.list[--gates.count]);
    if (child == nullptr) break;
    node = child;
  }
  return node;
}

[[gnu::noinline]] Node* FindPathSlowly(const Site& site) {
  if (IsSurelyPaused()) return nullptr;
  const SlowPath slow(true);
  Thread* thread = slow.thread();
  if (thread == nullptr) return nullptr;
  const bool has_probes = HasFunctions();
  if (has_probes ? HasPluginProbes() : state.options.libcalls.is_set())
    Locate(*thread, site, 0, Self::kCalling);
  return has_probes ? local.cursor : AddCallers(*thread, site);
}

}  // namespace

Node* CallPathAt(const Site& site) {
  if (IsRuntimeCode(site.pc)) return nullptr;
  Node* node = IsUpToDate() ? KnownPath(site) : nullptr;
  if (node == nullptr) node = FindPathSlowly(site);
  return node != nullptr ? FileNodeOf(node) : nullptr;
}

// The gate is that of a tallied function: such a node is on paths, and has no calls of its own. The
// function's entry keeps a gate of zero, so that the budget never takes it for one to time.
uint32_t CallerGateOf(CodeOwner& code) {
  if (const uint32_t known = LoadShared(code.caller_gate); known != 0) return known;
  const MutexLock lock(live.mutex);
  if (code.caller_gate != 0) return code.caller_gate;
  if (const uint32_t id = AddFunctionByAddress(*code.module, code.start); id != 0)
    Publish(code.caller_gate, abi::kGateHooked | id << kGateIdShift | kTalliedSlot);
  return code.caller_gate;
}

}  // namespace callspan::runtime
