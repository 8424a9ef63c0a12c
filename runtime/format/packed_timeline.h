// SPDX-License-Identifier: Apache-2.0
// The payload of a kPackedTimeline chunk: a CompressedHeader, an EventSummary, then three zstd
// frames. The order of calls repeats itself and their times do not, so the two are stored apart:
//
//   shape    a unit for each event: the function that it enters, or zero
//   rest     for each kSeeRest: the event's first unit, or all of an event with kEscape
//   deltas   a byte for each event: its delta, or kSeeRest if it has none that fits
//
// With kHasCodes, codes come before the frames: the kCommonDeltas commonest deltas, then 16 bytes
// for each whole group of kDeltasInGroup. Bits 2r and 2r+1 of byte b are the code of the group's
// delta 16r+b: 1 to 3 for a common one, or 0. `deltas` then holds only those with code 0, in each
// group by b%8, then r, then b/8; and last those after the groups.
#ifndef CALLSPAN_RUNTIME_FORMAT_PACKED_TIMELINE_H_
#define CALLSPAN_RUNTIME_FORMAT_PACKED_TIMELINE_H_

#include <stdint.h>

namespace callspan::format {

inline constexpr uint8_t kSeeRest = 0xff;
inline constexpr uint32_t kCommonDeltas = 3;
inline constexpr uint32_t kDeltasInGroup = 64;

enum SummaryFlags : uint32_t {
  kHoldsLabel = 1,
  // Before any call begins or ends, it has values, which belong to a call of an earlier chunk.
  kStartsWithValues = 2,
  kHasCodes = 4,
};

// What a reader needs to pass over the events without unpacking them. A depth counts open calls.
struct EventSummary {
  uint32_t events;
  uint32_t calls;  // That begin or resume.
  uint32_t start_depth;
  uint32_t lowest_depth;  // At any point, the start and the end included.
  uint32_t end_depth;
  uint32_t flags;
};
static_assert(sizeof(EventSummary) == 24);

}  // namespace callspan::format

#endif  // CALLSPAN_RUNTIME_FORMAT_PACKED_TIMELINE_H_
