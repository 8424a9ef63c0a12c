// SPDX-License-Identifier: Apache-2.0
// Stepping over the events in a thread's own buffer.
#ifndef CALLSPAN_RUNTIME_TIMELINE_EVENT_SCAN_H_
#define CALLSPAN_RUNTIME_TIMELINE_EVENT_SCAN_H_

#include <stdint.h>

#include "runtime/format/timeline.h"
#include "runtime/format/values.h"

namespace callspan::runtime {

struct ScannedEvent {
  enum Kind : uint8_t { kTime, kEnter, kExit, kValues, kOther };

  Kind kind;
  uint64_t ticks;  // Since the event before.
  const format::Unit* end;
};

// A kAdvance and the kWait that belongs to it are one event.
inline ScannedEvent ScanEvent(const format::Unit* in, const format::Unit* end) {
  using format::EventKind;
  const format::Unit first = *in;
  if (first >= format::kExitBit) {
    return {ScannedEvent::kExit, static_cast<uint64_t>(first - format::kExitBit), in + 1};
  }
  if (first == 0 || in + 1 == end) return {ScannedEvent::kTime, 0, in + 1};
  if (first != format::kEscape) return {ScannedEvent::kEnter, first - 1U, in + 2};
  format::LongEvent event{};
  const format::Unit* next = format::GetLongEvent(in + 1, end, &event);
  if (next == nullptr) return {ScannedEvent::kTime, 0, in + 1};
  if (format::HoldsValues(event.kind)) return {ScannedEvent::kValues, 0, next};
  if (event.kind != EventKind::kAdvance) return {ScannedEvent::kOther, 0, next};
  const uint64_t ticks = event.first;
  if (end - next > 2 && next[0] == format::kEscape &&
      next[1] == static_cast<format::Unit>(EventKind::kWait)) {
    if (const format::Unit* after = format::GetLongEvent(next + 1, end, &event)) {
      return {ScannedEvent::kOther, ticks, after};
    }
  }
  return {ScannedEvent::kTime, ticks, next};
}

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_TIMELINE_EVENT_SCAN_H_
