// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/timeline_depths.h"

namespace callspan {

uint32_t TimelineDepths::AtStart(const format::TimelineHeader& header) {
  if ((header.flags & format::kTimelineContinues) != 0 && header.sequence == next_sequence_)
    return end_depth_;
  if (header.node == 0) return 0;
  if (node_depths_.empty()) {
    node_numbers_ = ReadNodes(reader_, tree_, [&](const format::Node& node, uint32_t) {
      node_depths_.push_back(node.timeline_depth);
    });
  }
  const uint32_t innermost = node_numbers_.Find(header.node).value_or(0);
  return innermost != 0 ? node_depths_[innermost] : 0;
}

void TimelineDepths::NoteEnd(const format::TimelineHeader& header, uint32_t depth) {
  next_sequence_ = header.sequence + 1;
  end_depth_ = depth;
}

}  // namespace callspan
