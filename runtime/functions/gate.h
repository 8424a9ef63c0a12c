// SPDX-License-Identifier: Apache-2.0
// The two values that pass between probes and the runtime. A gate says which function is entered
// and how to record it; a token says which node its exit leaves.
#ifndef CALLSPAN_RUNTIME_FUNCTIONS_GATE_H_
#define CALLSPAN_RUNTIME_FUNCTIONS_GATE_H_

#include <stddef.h>
#include <stdint.h>

#include "runtime/abi/probes.h"
#include "runtime/format/node.h"

namespace callspan::runtime {

using format::Node;

static_assert(abi::kSlots == format::kNodeSlots);
static_assert(abi::kNodeGateOffset == offsetof(Node, gate));
static_assert(abi::kNodeCallsOffset == offsetof(Node, calls));
static_assert(abi::kNodeDepthOffset == offsetof(Node, depth));
static_assert(abi::kNodeSlotsOffset == offsetof(Node, slots));

// From the low end: the slot, the function's id, then these. Without abi::kGateHooked the function
// is counted but not timed.
inline constexpr uint32_t kGateSlotMask = 15;
inline constexpr uint32_t kGateIdShift = 4;
inline constexpr uint32_t kGateValid = 1U << 27;    // Keeps a gate apart from any node's depth.
inline constexpr uint32_t kGateResumes = 1U << 28;  // With id zero: wants a token and no more.
inline constexpr uint32_t kGateHidden = 1U << 29;
inline constexpr uint32_t kGateRoot = 1U << 30;
inline constexpr uint32_t kAllGates = UINT32_MAX;
inline constexpr uint32_t kGatesOutsideSessions = kGateResumes | kGateHidden | kGateRoot;
inline constexpr uint32_t kMaxFunctionId = (kGateValid >> kGateIdShift) - 1;

constexpr uint32_t IdOf(uint32_t gate) { return (gate >> kGateIdShift) & kMaxFunctionId; }

// An empty slot leads to the node's own depth, so that a probe needs no test for it.
inline constexpr int32_t kEmptySlot = offsetof(Node, depth) / 8;

// The runtime's own node flags, beside format::NodeFlags.
inline constexpr uint16_t kNodeBarrier = 0x100;   // Calls under it are not recorded.
inline constexpr uint16_t kNodeIdle = 0x200;      // Only a session can begin under it.
inline constexpr uint16_t kNodeSession = 0x400;   // A run of it is a session.
inline constexpr uint16_t kNodeOverflow = 0x800;  // Not in the file: see OverflowFrame.
inline constexpr uint16_t kNodeWide = 0x1000;     // Its function has no short timeline event.

// Node::frame of an open call whose place on the stack is not known.
inline constexpr uint64_t kFrameUnknown = format::kFrameClosed - 1;

// Zero means that the call is not recorded.
using Token = uintptr_t;
inline constexpr Token kTagCounted = 0;
inline constexpr Token kTagTimed = 1;
inline constexpr Token kTagSpecial = 2;
inline constexpr Token kTagPlace = abi::kTokenTagPlace;

inline Node* NodeOf(Token token) { return reinterpret_cast<Node*>(token & ~abi::kTokenTagMask); }
inline Node* ParentOf(const Node* node) { return reinterpret_cast<Node*>(node->parent); }

inline Token TokenOf(const Node* node) {
  const auto address = reinterpret_cast<Token>(node);
  if ((node->flags & (format::kNodeHidden | kNodeSession | kNodeOverflow)) != 0) {
    return address | kTagSpecial;
  }
  return address | ((node->flags & format::kNodeCounted) != 0 ? kTagCounted : kTagTimed);
}

// Whether a call under `parent` gets a node.
inline bool Admits(const Node* parent, uint32_t gate) {
  if (IdOf(gate) == 0 || (parent->flags & kNodeBarrier) != 0) return false;
  return (parent->flags & kNodeIdle) == 0 || (gate & (kGateRoot | kGateHidden)) != 0;
}

// The token of a call that gets no node.
inline Token TokenOfSkipped(const Node* parent, uint32_t gate) {
  return (gate & kGateResumes) != 0 ? reinterpret_cast<Token>(parent) | kTagPlace : 0;
}

// Whether a call at `frame` shows that the call open at `node` was left without returning.
inline bool Outlives(uint64_t frame, const Node* node) {
  return (frame & ~abi::kFrameMayBeShared) >= node->frame;
}

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FUNCTIONS_GATE_H_
