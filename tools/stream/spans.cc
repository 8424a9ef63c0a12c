// SPDX-License-Identifier: Apache-2.0
#include "tools/stream/spans.h"

#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/stream/recording_files.h"
#include "tools/stream/span_matcher.h"

namespace callspan {

absl::Status StreamSpans(Profile& profile, uint32_t thread, SpanVisitor& visitor, uint64_t min_ns) {
  const uint32_t process = profile.threads[thread].process;
  ASSIGN_OR_RETURN(const ProcessReader reader, OpenProcess(profile, process));
  const SpanMatcher::Settings settings = {
      .process = profile.files->processes[process],
      .filter = profile.filter,
      .thread = {profile.processes[process].number, profile.threads[thread].tree},
      .range = profile.range,
      .min_ns = std::max(min_ns, reader.header().min_time_ns),
      .keeps_short_parts = min_ns == 0,
  };
  SpanMatcher(settings, visitor).Run(reader);
  return absl::OkStatus();
}

uint64_t TimelineBytes(const Profile& profile, uint32_t thread) {
  const ProcessIndex& index = profile.files->processes[profile.threads[thread].process].index;
  uint64_t bytes = 0;
  for (const Chunk& chunk :
       index.Chunks(format::ChunkKind::kTimeline, profile.threads[thread].tree)) {
    bytes += chunk.used;
  }
  return bytes;
}

absl::Status RequireTimeline(const Profile& profile, const std::string& what) {
  if (profile.has.timeline) return absl::OkStatus();
  return Error(what, " needs a timeline, and this recording was made in ", ModeName(profile.mode),
               " mode: record again with `callspan run --mode=trace`");
}

}  // namespace callspan
