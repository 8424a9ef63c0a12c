// SPDX-License-Identifier: Apache-2.0
// The payload of a kPackedTimeline chunk: a CompressedHeader, an EventSummary, then three zstd
// frames. The order of calls repeats itself and their times do not, so the two are stored apart:
//
//   shape    a unit for each event: the function that it enters, or zero
//   rest     for each kSeeRest: the event's first unit, or all of an event with kEscape
//   deltas   a byte for each event: its delta in steps, or kSeeRest if it has none that fits
#ifndef CALLSPAN_RUNTIME_FORMAT_PACKED_TIMELINE_H_
#define CALLSPAN_RUNTIME_FORMAT_PACKED_TIMELINE_H_

#include <stdint.h>

namespace callspan::format {

inline constexpr uint8_t kSeeRest = 0xff;

enum SummaryFlags : uint16_t {
  kHoldsLabel = 1,
  // Before any call begins or ends, it has values, which belong to a call of an earlier chunk.
  kStartsWithValues = 2,
};

// What a reader needs to pass over the events without unpacking them. A depth counts open calls.
struct EventSummary {
  uint32_t events;
  uint32_t calls;  // That begin or resume.
  uint32_t start_depth;
  uint32_t lowest_depth;  // At any point, the start and the end included.
  uint32_t end_depth;
  uint16_t flags;
  uint16_t step_ticks;  // Many clocks advance by several ticks at a time.
};
static_assert(sizeof(EventSummary) == 24);

}  // namespace callspan::format

#endif  // CALLSPAN_RUNTIME_FORMAT_PACKED_TIMELINE_H_
