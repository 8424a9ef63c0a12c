// SPDX-License-Identifier: Apache-2.0
// Decodes the events in a chunk of a timeline.
#ifndef CALLSPAN_TOOLS_RECORDING_TIMELINE_EVENTS_H_
#define CALLSPAN_TOOLS_RECORDING_TIMELINE_EVENTS_H_

#include <span>

#include "runtime/format/timeline.h"

namespace callspan {

using Units = std::span<const format::Unit>;

// Calls sink.Enter(delta, function), sink.Exit(delta) or sink.Other(LongEvent) for each event.
// Returns false at a malformed one.
template <typename Sink>
bool DecodeEvents(Units units, Sink& sink) {
  const format::Unit* const end = units.data() + units.size();
  for (const format::Unit* in = units.data(); in != end;) {
    const format::Unit unit = *in++;
    if ((unit & format::kExitBit) != 0) {
      sink.Exit(unit - format::kExitBit);
    } else if (unit == format::kEscape) {
      format::LongEvent event;
      in = format::GetLongEvent(in, end, &event);
      if (in == nullptr) return false;
      sink.Other(event);
    } else if (unit != 0) {
      if (in == end || *in == 0) return false;
      sink.Enter(unit - 1, *in++);
    }
  }
  return true;
}

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_TIMELINE_EVENTS_H_
