// SPDX-License-Identifier: Apache-2.0
// Finds the recorded call that a piece of running code is under, from the stack itself. So paths
// come right after anything that the probes did not see: a longjmp, a switch of stacks, a fork, a
// start in mid-run, or callers that are only tallied.
#ifndef CALLSPAN_RUNTIME_CORE_LOCATE_H_
#define CALLSPAN_RUNTIME_CORE_LOCATE_H_

#include <stdint.h>

#include "runtime/callers/site.h"
#include "runtime/core/thread.h"

namespace callspan::runtime {

// The stack that a thread was born with is taken to be at most this large.
inline constexpr uintptr_t kLargestOwnStack = 8 << 20;

inline bool MayBeOnOwnStack(const Thread& thread, uintptr_t frame) {
  return thread.stack_top - frame < kLargestOwnStack;
}

// Whether the node's call, or one that it is inlined in, is at this frame of that function. An id
// of zero, for code that is not known, matches any.
inline bool IsOpenAt(const Node* node, uintptr_t frame, uint32_t id) {
  if (!IsFrameKnown(node->frame)) return false;
  if ((node->frame & kFrameLoose) != 0) return frame > node->frame;
  for (; FrameAddress(node->frame) == frame; node = ParentOf(node)) {
    if (id == 0 || IdOf(node->gate) == id) return true;
  }
  return false;
}

// What QuickLocate has seen between a site and the cursor.
struct Callers {
  static constexpr uint32_t kMaxTallied = 24;

  uint32_t tallied[kMaxTallied];  // Their gates, innermost first.
  uint32_t tallied_count;
  uint32_t frames;  // Of all kinds.
  bool on_fiber;    // The stack ended first, and is not the one that the cursor is on.
};

// Returns true if the site's callers are as the cursor has them, but for tallied ones. It changes
// nothing, and may run with signals unblocked.
bool QuickLocate(const Thread& thread, const Site& site, Callers* callers);

// Walking this much stack at each call of a deep recursion would take quadratic time.
inline constexpr uintptr_t kLongestWalkBytes = 16 << 10;

// For a call that QuickLocate could not place. Once the file is full, calls with no node pile up
// under the cursor, and one among them is lost too rather than walked past. `known_child` is the
// node that it would have right under the cursor, or null.
bool IsAmongLostCalls(const Thread& thread, const Node* known_child, uintptr_t frame);

// Whether the function at a site is itself among the calls that it runs under. kCalling is kRunning
// for a site that has the frame of the function's callee, as SiteOfCaller gives it.
enum class Self { kEntering, kRunning, kCalling };

struct Located {
  // The gate that a call at the site needs beside its own: kGateOnFiber, or zero.
  uint32_t gate_bits;
  // The cursor's call is on the same stack, with no recorded call between it and the site.
  bool is_adjacent;
};

// Moves the cursor there, which may leave it at a tallied node. `id` is that of the site's
// function, or zero if it is not known. Needs signals blocked.
Located Locate(Thread& thread, const Site& site, uint32_t id, Self self);

// The same for a sample, without moving the cursor: puts the tallied calls under `pool` that the
// signal has interrupted in thread.found_calls, innermost first.
void FindTalliedCalls(Thread& thread, const Node* pool, const void* context);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_LOCATE_H_
