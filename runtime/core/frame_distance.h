// SPDX-License-Identifier: Apache-2.0
// A node remembers how far below the cursor's frame its calls have begun. A call at such a distance
// needs no walk of the stack, and the hooks' assembly takes its step by itself.
#ifndef CALLSPAN_RUNTIME_CORE_FRAME_DISTANCE_H_
#define CALLSPAN_RUNTIME_CORE_FRAME_DISTANCE_H_

#include <stdint.h>

#include "runtime/functions/gate.h"
#include "runtime/os/arch.h"

namespace callspan::runtime {

inline bool IsAtKnownDistance(const Node* parent, const Node* child, uintptr_t frame) {
  return parent->frame - frame - child->frame_distance <= child->frame_range;
}

// Without `may_widen`, the distance replaces those that were known.
inline void LearnDistance(const Node* parent, Node* child, uintptr_t frame, bool may_widen) {
  if (parent->frame == kFrameUnknown) return;
  const uint64_t distance = parent->frame - frame;
  const auto above = static_cast<int64_t>(distance - child->frame_distance);
  const int64_t range =
      above < 0 ? child->frame_range - above : Max<int64_t>(child->frame_range, above);
  const bool widens = may_widen && range <= INT32_MAX;
  child->frame_range = 0;
  SignalFence();
  if (!widens || above < 0) child->frame_distance = distance;
  SignalFence();
  if (widens) child->frame_range = static_cast<uint32_t>(range);
}

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_FRAME_DISTANCE_H_
