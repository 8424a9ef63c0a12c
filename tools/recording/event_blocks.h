// SPDX-License-Identifier: Apache-2.0
// The quick way to split the usual events, entries and exits, into streams: eight units at a time.
#ifndef CALLSPAN_TOOLS_RECORDING_EVENT_BLOCKS_H_
#define CALLSPAN_TOOLS_RECORDING_EVENT_BLOCKS_H_

#include <cstddef>
#include <cstdint>

#include "runtime/format/timeline.h"

namespace callspan {

// Each stream needs room for this many elements past its end.
inline constexpr size_t kBlockUnits = 8;

// Where the next element of each stream goes.
struct StreamEnds {
  format::Unit* shape;
  format::Unit* rest;
  uint8_t* deltas;
};

// What some entries and exits do. The depths count from that before them.
struct ShortEvents {
  size_t units = 0;
  uint32_t calls = 0;
  int32_t lowest_depth = 0;
  int32_t end_depth = 0;
};

// Takes whole events from `in` on, and stops near `end`, padding or kEscape. It takes none on a
// processor that it has no instructions for.
ShortEvents SplitBlocks(const format::Unit* in, const format::Unit* end, StreamEnds& ends);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_EVENT_BLOCKS_H_
