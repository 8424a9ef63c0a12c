// SPDX-License-Identifier: Apache-2.0
// Writes a timeline within a size that viewers can open, by leaving out the shortest calls.
#ifndef CALLSPAN_TOOLS_EXPORT_TIMELINE_H_
#define CALLSPAN_TOOLS_EXPORT_TIMELINE_H_

#include <memory>

#include "absl/status/status.h"
#include "tools/export/byte_sink.h"
#include "tools/export/export.h"
#include "tools/export/timeline_writer.h"

namespace callspan::exports {

// Calls, or samples with their times.
inline bool HasTimeline(const Profile& profile) {
  return profile.has.timeline || profile.mode == format::Mode::kSample;
}

using MakeWriter = std::unique_ptr<TimelineWriter>(const Profile&, ByteSink&);

template <typename FormatWriter>
std::unique_ptr<TimelineWriter> Make(const Profile& profile, ByteSink& sink) {
  return std::make_unique<FormatWriter>(profile, sink);
}

// Perfetto ignores the start of a slice below 512 others, but not its end, which then closes an
// outer one. One level is left for markers.
inline constexpr uint32_t kPerfettoMaxDepth = 511;

// Calls below `max_depth` others are left out.
absl::Status WriteTimeline(Profile& profile, const Options& options, MakeWriter* make_writer,
                           OutputFile& out, uint32_t max_depth = ~uint32_t{0});

}  // namespace callspan::exports

#endif  // CALLSPAN_TOOLS_EXPORT_TIMELINE_H_
