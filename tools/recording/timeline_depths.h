// SPDX-License-Identifier: Apache-2.0
// How many calls are open at the start of each chunk of one thread's timeline.
#ifndef CALLSPAN_TOOLS_RECORDING_TIMELINE_DEPTHS_H_
#define CALLSPAN_TOOLS_RECORDING_TIMELINE_DEPTHS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/format/timeline.h"
#include "tools/recording/nodes.h"
#include "tools/recording/process_reader.h"

namespace callspan {

// It must be given the chunks in order.
class TimelineDepths {
 public:
  TimelineDepths(const ProcessReader& reader, uint32_t tree) : reader_(reader), tree_(tree) {}

  uint32_t AtStart(const format::TimelineHeader& header);
  void NoteEnd(const format::TimelineHeader& header, uint32_t depth);

 private:
  const ProcessReader& reader_;
  const uint32_t tree_;
  std::optional<uint64_t> next_sequence_;
  uint32_t end_depth_ = 0;

  // Read only if a chunk starts in the middle of calls.
  std::vector<uint32_t> node_depths_;
  NodeNumbers node_numbers_;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_TIMELINE_DEPTHS_H_
