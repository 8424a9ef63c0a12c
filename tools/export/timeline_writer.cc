// SPDX-License-Identifier: Apache-2.0
#include "tools/export/timeline_writer.h"

#include "tools/base/text.h"

namespace callspan::exports {

void ForEachDetail(const Profile& profile, const Span& span,
                   absl::FunctionRef<void(const char*, uint64_t)> on_number,
                   absl::FunctionRef<void(const char*, absl::string_view)> on_text) {
  constexpr struct {
    SpanFlags flag;
    const char* name;
    const char* text;
  } kNotes[] = {
      {kSpanStartClipped, "start", "cut to the time range"},
      {kSpanResumed, "resumed", "began earlier"},
      {kSpanEndClipped, "end", "cut to the time range"},
      {kSpanUnclosed, "end", "not recorded"},
      {kSpanThrown, "end", "exception"},
      {kSpanAbandoned, "end", "abandoned"},
  };
  if (profile.has.timeline) on_text("id", span.id.ToString());
  if (!span.label.empty()) on_text("label", ValidUtf8(span.label));
  if (profile.has.cpu) on_number("cpu_ns", span.cpu_ns());
  if (span.wait_ns != 0) on_number("wait_ns", span.wait_ns);
  if (span.preempted_ns != 0) on_number("preempted_ns", span.preempted_ns);
  for (const auto& [flag, name, text] : kNotes) {
    if ((span.flags & flag) != 0) on_text(name, text);
  }
}

}  // namespace callspan::exports
