// SPDX-License-Identifier: Apache-2.0
// Takes timeline events apart into the streams of runtime/format/packed_timeline.h, and back.
#ifndef CALLSPAN_TOOLS_RECORDING_EVENT_STREAMS_H_
#define CALLSPAN_TOOLS_RECORDING_EVENT_STREAMS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/format/packed_timeline.h"
#include "tools/recording/common_deltas.h"
#include "tools/recording/timeline_events.h"

namespace callspan {

struct EventStreams {
  Units shape;
  Units rest;
  Bytes deltas;
  Bytes codes;  // If there are any, `deltas` lacks the common ones.
};

// Keeps its memory from one chunk to the next.
class EventSplitter {
 public:
  struct Result {
    EventStreams streams;  // Valid until the next Split.
    format::EventSummary summary;
    size_t units;  // That JoinEvents gives back: padding is dropped.
  };

  // Gives nothing if an event is malformed.
  std::optional<Result> Split(Units units, uint32_t start_depth);

 private:
  std::vector<format::Unit> shape_;
  std::vector<format::Unit> rest_;
  std::vector<uint8_t> deltas_;
  std::vector<uint8_t> codes_;
};

// `deltas` and `codes` must cover just the events of `shape`. Returns false unless they fill `out`.
bool JoinEvents(const EventStreams& streams, std::span<format::Unit> out);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_EVENT_STREAMS_H_
