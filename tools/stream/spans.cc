// SPDX-License-Identifier: Apache-2.0
#include "tools/stream/spans.h"

#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/base/units.h"
#include "tools/stream/recording_files.h"
#include "tools/stream/span_cursor.h"

namespace callspan {

absl::Status StreamSpans(Profile& profile, uint32_t thread, SpanVisitor& visitor, uint64_t min_ns) {
  ASSIGN_OR_RETURN(const ProcessReader reader,
                   OpenProcess(profile, profile.threads[thread].process));
  for (SpanCursor cursor(profile, reader, thread, visitor, min_ns); cursor.Step();) {
  }
  return absl::OkStatus();
}

uint64_t TimelineBytes(const Profile& profile) {
  uint64_t bytes = 0;
  for (const Thread& thread : profile.threads) {
    const ProcessIndex& index = profile.files->processes[thread.process].index;
    for (const Chunk& chunk : index.Chunks(format::ChunkKind::kTimeline, thread.tree))
      bytes += chunk.used;
  }
  return bytes;
}

absl::Status CheckRange(const Profile& profile, const TimeRange& range) {
  if (range.from_ns <= profile.end_ns) return absl::OkStatus();
  return Error("the time range starts at ", FormatDuration(range.from_ns),
               ", but the recording ends at ", FormatDuration(profile.end_ns));
}

absl::Status RequireTimeline(const Profile& profile, const std::string& what) {
  if (profile.has.timeline) return absl::OkStatus();
  return Error(what, " needs a timeline, and this recording was made in ", ModeName(profile.mode),
               " mode: record again with `callspan run --mode=trace`");
}

}  // namespace callspan
