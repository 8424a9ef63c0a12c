// SPDX-License-Identifier: Apache-2.0
// The calls on the timeline, streamed one thread at a time in memory that grows only with the
// depth of the stack. The profile's selectors and time range apply.
#ifndef CALLSPAN_TOOLS_STREAM_SPANS_H_
#define CALLSPAN_TOOLS_STREAM_SPANS_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "tools/profile/profile.h"
#include "tools/stream/span.h"

namespace callspan {

// `thread` is an index into Profile::threads. Calls shorter than `min_ns`, or than the recording's
// CALLSPAN_MIN_TIME, are left out. Damage goes to the profile's warnings.
absl::Status StreamSpans(Profile& profile, uint32_t thread, SpanVisitor& visitor,
                         uint64_t min_ns = 0);

// The sum of what OnProgress will be given for all threads, at most.
uint64_t TimelineBytes(const Profile& profile);

// An error if the range lies beyond the end of the recording.
absl::Status CheckRange(const Profile& profile, const TimeRange& range);

// An error with the remedy if the profile has no timeline. `what` needs one, such as "`calls`".
absl::Status RequireTimeline(const Profile& profile, const std::string& what);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_STREAM_SPANS_H_
