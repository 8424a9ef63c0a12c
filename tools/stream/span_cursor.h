// SPDX-License-Identifier: Apache-2.0
// The spans of one thread, streamed a chunk at a time, so that several threads can be read in step.
#ifndef CALLSPAN_TOOLS_STREAM_SPAN_CURSOR_H_
#define CALLSPAN_TOOLS_STREAM_SPAN_CURSOR_H_

#include <cstdint>

#include "tools/profile/profile.h"
#include "tools/recording/timeline.h"
#include "tools/stream/span_matcher.h"

namespace callspan {

class SpanCursor {
 public:
  // As StreamSpans. `reader` is of the thread's process. All must outlive the cursor.
  SpanCursor(const Profile& profile, const ProcessReader& reader, uint32_t thread,
             SpanVisitor& visitor, uint64_t min_ns);

  // Streams one chunk. Returns false once the last span has closed; do not call it again then.
  bool Step();

 private:
  const ProcessReader& reader_;
  SpanMatcher matcher_;
  TimelineCursor chunks_;
};

// No span of the thread starts before this time.
uint64_t TimelineStartNs(const Profile& profile, uint32_t thread);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_STREAM_SPAN_CURSOR_H_
