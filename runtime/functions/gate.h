// SPDX-License-Identifier: Apache-2.0
// The two values that pass between front ends and the core. A gate says which function is entered
// and how to record it; a token says which node an exit leaves.
#ifndef CALLSPAN_RUNTIME_FUNCTIONS_GATE_H_
#define CALLSPAN_RUNTIME_FUNCTIONS_GATE_H_

#include <stddef.h>
#include <stdint.h>

#include "runtime/abi/probes.h"
#include "runtime/format/node.h"

namespace callspan::runtime {

using format::Node;

// From the low end, a gate has a slot, the function's id, and the bits below. Every gate has
// abi::kGateHooked, so none equals a node's depth, which an empty slot leads to.
inline constexpr uint32_t kGateSlotMask = 15;
inline constexpr uint32_t kGateIdShift = 4;
inline constexpr uint32_t kGateOnFiber =
    1U << 27;  // Only in a node: the outermost call on another stack.
inline constexpr uint32_t kGateTimed = 1U << 28;
inline constexpr uint32_t kGateHidden = 1U << 29;
inline constexpr uint32_t kGateRoot = 1U << 30;

// In place of the slot: the function is only tallied, and its probes call no hook.
inline constexpr uint32_t kTalliedSlot = kGateSlotMask;
static_assert(kTalliedSlot >= format::kNodeSlots);

inline constexpr uint32_t kAllGates = UINT32_MAX;
inline constexpr uint32_t kGatesOutsideSessions = kGateHidden | kGateRoot;

inline constexpr uint32_t kMaxFunctionId = (kGateOnFiber >> kGateIdShift) - 1;

constexpr uint32_t IdOf(uint32_t gate) { return (gate >> kGateIdShift) & kMaxFunctionId; }
constexpr bool IsTallied(uint32_t gate) { return (gate & kGateSlotMask) == kTalliedSlot; }

// An empty slot leads to the node's own depth, so that a hook needs no test for it.
inline constexpr int32_t kEmptySlot = offsetof(Node, depth) / 8;

// The runtime's own node flags, beside format::NodeFlags.
inline constexpr uint16_t kNodeBarrier = 0x100;        // Calls under it are not recorded.
inline constexpr uint16_t kNodeIdle = 0x200;           // Only a session can begin under it.
inline constexpr uint16_t kNodeSession = 0x400;        // A run of it is a session.
inline constexpr uint16_t kNodeOverflow = 0x800;       // Not in the file: see OverflowFrame.
inline constexpr uint16_t kNodeWide = 0x1000;          // Its function has no short timeline event.
inline constexpr uint16_t kNodeOnFiber = 0x2000;       // It or an ancestor has kGateOnFiber.
inline constexpr uint16_t kNodeUnderTallied = 0x4000;  // Its parent has format::kNodeTallied.
inline constexpr uint16_t kNodeSpan = 0x8000;

// An entry or exit of these is more than a step between parent and child.
inline constexpr uint16_t kNodeSpecial =
    format::kNodeHidden | kNodeSession | kNodeOverflow | kNodeUnderTallied;

// A statement or span is no frame of the stack, and has the Node::frame of the call that it is in.
// A span that is in none has this bit, and an address just under the frame that began it.
inline constexpr uint64_t kFrameLoose = 2;

// Node::frame of an open call whose place on the stack is not known.
inline constexpr uint64_t kFrameUnknown = format::kFrameClosed - 1;

constexpr bool IsFrameKnown(uint64_t frame) { return frame < kFrameUnknown; }
constexpr uint64_t FrameAddress(uint64_t frame) {
  return frame & ~(kFrameLoose | abi::kFrameMayBeShared);
}

// A node with no call, no child and no known frame distance.
constexpr Node EmptyNode() {
  constexpr uint64_t kNoDistance = uint64_t{1} << 62;  // No two frames are this far apart.
  Node node{};
  node.frame = format::kFrameClosed;
  node.frame_distance = kNoDistance;
  for (int32_t& slot : node.slots) slot = kEmptySlot;
  return node;
}

// A node's address with a tag. Zero means that the call is not recorded.
using Token = uintptr_t;

inline constexpr Token kTagMask = 7;
inline constexpr Token kTagCounted = 0;
inline constexpr Token kTagTimed = 1;
inline constexpr Token kTagSpecial = 2;
inline constexpr Token kTagPlace = 3;  // For a call that has no node: that of its caller.
inline constexpr Token kTagTask = 4;   // For a span that is a root: above the tag is a task's id.

inline Node* NodeOf(Token token) { return reinterpret_cast<Node*>(token & ~kTagMask); }
inline Node* ParentOf(const Node* node) { return reinterpret_cast<Node*>(node->parent); }
inline bool IsLine(const Node* node) { return (node->flags & format::kNodeLine) != 0; }

inline bool IsCallOf(const Node* node, uint32_t id) {
  return node->function != 0 && IdOf(node->gate) == id;
}
inline bool IsOnTimeline(const Node* node) {
  return node->timeline_depth != ParentOf(node)->timeline_depth;
}
// False outside a session, in a hidden call, and at the limit of depth.
inline bool ShowsCallees(const Node* node) {
  return (node->flags & (kNodeIdle | kNodeBarrier)) == 0;
}

inline Token TokenOf(const Node* node) {
  const auto address = reinterpret_cast<Token>(node);
  if ((node->flags & kNodeSpecial) != 0) return address | kTagSpecial;
  return address | ((node->flags & format::kNodeCounted) != 0 ? kTagCounted : kTagTimed);
}

// A tallied call has no exit to move the cursor on, so the cursor never stays at its node.
inline Node* PastTallied(Node* node) {
  while ((node->flags & format::kNodeTallied) != 0) node = ParentOf(node);
  return node;
}

// The outermost call of a path.
inline Node* SessionOf(Node* node) {
  while (node->depth > 1) node = ParentOf(node);
  return node;
}

// Whether a hook that finds the node in its parent's slot may simply step to it.
inline bool IsCacheable(const Node* node) {
  return (node->flags & (kNodeSpecial | kNodeWide)) == 0 && (node->gate & kGateOnFiber) == 0;
}

// The Node::frame for what begins at `frame`, which for a span is loose.
inline uint64_t FrameUnder(const Node* parent, uint64_t frame) {
  return (frame & kFrameLoose) != 0 && IsFrameKnown(parent->frame) ? parent->frame : frame;
}

// Whether a call under `parent` gets a node.
inline bool Admits(const Node* parent, uint32_t gate) {
  if ((parent->flags & kNodeBarrier) != 0) return false;
  return (parent->flags & kNodeIdle) == 0 || (gate & kGatesOutsideSessions) != 0;
}

// Whether a call at `frame` shows that the call open at `node` was left without returning.
inline bool Outlives(uint64_t frame, const Node* node) {
  return (frame & ~abi::kFrameMayBeShared) >= node->frame && (node->frame & kFrameLoose) == 0;
}

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FUNCTIONS_GATE_H_
