// SPDX-License-Identifier: Apache-2.0
// A row of `replay`.
#ifndef CALLSPAN_TOOLS_CALLS_REPLAY_ROW_H_
#define CALLSPAN_TOOLS_CALLS_REPLAY_ROW_H_

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>

#include "tools/profile/call_id.h"
#include "tools/profile/ids.h"
#include "tools/stream/call_values.h"

namespace callspan {

enum class ReplayKind : uint8_t {
  kCall,
  // A call with so much under it that its end had not been read when its row was due. Its times
  // come in a kClosing row, after its callees.
  kOpening,
  kClosing,
  kMarker,
};

// With folding, the sum of `count` calls or markers, and else one.
struct ReplayRow {
  uint64_t blocked_ns() const { return wait_ns - std::min(wait_ns, preempted_ns); }

  ReplayKind kind = ReplayKind::kCall;
  uint8_t flags = 0;  // SpanFlags.
  // Its calls took turns with those of the sibling above, or below, as in a loop.
  bool joins_previous = false;
  bool joins_next = false;
  uint32_t depth = 0;
  FunctionId function = kNoFunction;
  uint32_t thread = 0;  // An index into Profile::threads.
  uint32_t tid = 0;
  CallId id = {};        // Of the first.
  uint64_t time_ns = 0;  // When the first began; for kClosing, when it ended.
  uint64_t count = 1;
  uint64_t wall_ns = 0;
  uint64_t wait_ns = 0;
  uint64_t preempted_ns = 0;
  std::string text = {};  // A marker's text, or a session's label. Any bytes.
  std::shared_ptr<const CallValues> values = {};  // Null if it has none. Repeats have the same.
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_CALLS_REPLAY_ROW_H_
