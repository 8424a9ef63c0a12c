// SPDX-License-Identifier: Apache-2.0
// What a format implements to show a timeline. It is given one process after another: first its
// counters, then one thread after another.
#ifndef CALLSPAN_TOOLS_EXPORT_TIMELINE_WRITER_H_
#define CALLSPAN_TOOLS_EXPORT_TIMELINE_WRITER_H_

#include <cstdint>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "tools/stream/counters.h"
#include "tools/stream/spans.h"

namespace callspan::exports {

// Viewers tell processes and threads apart by their ids alone. Where an id comes again, as on
// another host or after exec, it is replaced, and the name has the true one.
struct Track {
  uint32_t id;
  std::string name;  // Valid UTF-8.
};

class TimelineWriter : public SpanVisitor {
 public:
  virtual void BeginProcess(const Track& process) = 0;
  virtual void AddCounter(const CounterSeries& /*series*/) {}
  virtual void BeginThread(const Track& thread) = 0;
  virtual void EndThread() {}
  virtual void Finish() {}

  // The most that these add to the file. The span has closed.
  virtual size_t MaxBytes(const Span& span, bool starts_with_callee) const = 0;
  virtual size_t MaxBytes(const Marker& marker) const = 0;
};

// Whether a call has more to say than its name and times. Most have not, and so take little room.
inline bool HasDetails(const Span& span) {
  constexpr uint64_t kLongCallNs = 1'000'000;
  return span.flags != 0 || span.wait_ns != 0 || !span.label.empty() || span.values != nullptr ||
         span.wall_ns() >= kLongCallNs;
}

// All of a span's details but its label and values, with their names, take less than this in any
// format.
inline constexpr size_t kMaxDetailBytes = 448;

// The rest of them. A format may need several bytes to write each of these.
size_t DetailTextBytes(const Span& span);

void ForEachDetail(const Profile& profile, const Span& span,
                   absl::FunctionRef<void(const char*, uint64_t)> on_number,
                   absl::FunctionRef<void(const char*, absl::string_view)> on_text);

}  // namespace callspan::exports

#endif  // CALLSPAN_TOOLS_EXPORT_TIMELINE_WRITER_H_
