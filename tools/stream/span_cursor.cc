// SPDX-License-Identifier: Apache-2.0
#include "tools/stream/span_cursor.h"

#include <algorithm>

namespace callspan {

SpanCursor::SpanCursor(const Profile& profile, const ProcessReader& reader, uint32_t thread,
                       SpanVisitor& visitor, uint64_t min_ns)
    : reader_(reader),
      matcher_({.process = profile.files->processes[profile.threads[thread].process],
                .filter = profile.filter,
                .thread = {profile.processes[profile.threads[thread].process].number,
                           profile.threads[thread].tree},
                .range = profile.range,
                .min_ns = std::max(min_ns, reader.header().min_time_ns),
                .keeps_short_parts = min_ns == 0},
               visitor),
      chunks_(matcher_.OpenTimeline(reader)) {}

bool SpanCursor::Step() {
  if (chunks_.Next() && matcher_.ReadChunk(reader_, chunks_)) return true;
  matcher_.Finish(reader_);
  return false;
}

uint64_t TimelineStartNs(const Profile& profile, uint32_t thread) {
  const ProcessFile& file = profile.files->processes[profile.threads[thread].process];
  uint64_t start_ns = profile.threads[thread].end_ns;
  for (const Chunk& chunk :
       file.index.Chunks(format::ChunkKind::kTimeline, profile.threads[thread].tree)) {
    start_ns = std::min(start_ns, file.clock.TimeNs(chunk.timeline.start_ticks));
  }
  return start_ns;
}

}  // namespace callspan
