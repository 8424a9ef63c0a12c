// SPDX-License-Identifier: Apache-2.0
#include "tools/export/timeline_writer.h"

#include "absl/strings/str_cat.h"
#include "tools/base/text.h"
#include "tools/stream/recorded_values.h"

namespace callspan::exports {
namespace {

// Perfetto shows the names with one prefix as a tree.
void ForEachValueDetail(const Span& span,
                        absl::FunctionRef<void(const char*, absl::string_view)> on_text) {
  const CallValues values = ValuesOf(span.values);
  for (const CallArgument& argument : values.arguments)
    on_text(absl::StrCat("arguments.", Printable(argument.name)).c_str(), argument.value.Text());
  if (values.result) on_text("result", values.result->Text());
}

}  // namespace

size_t DetailTextBytes(const Span& span) {
  constexpr size_t kBytesAroundValue = 4;
  size_t bytes = span.label.size();
  ForEachValueDetail(span, [&](absl::string_view name, absl::string_view text) {
    bytes += name.size() + text.size() + kBytesAroundValue;
  });
  return bytes;
}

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
      {kSpanWallAtLeast, "lower_bound", "may be more"},
      {kSpanCpuAtLeast, "cpu_lower_bound", "may be more"},
      {kSpanThrown, "end", "exception"},
      {kSpanAbandoned, "end", "abandoned"},
  };
  if (profile.has.timeline) on_text("id", span.id.ToString());
  if (!span.label.empty()) on_text("label", ValidUtf8(span.label));
  ForEachValueDetail(span, on_text);
  if (profile.has.cpu) on_number("cpu_ns", span.cpu_ns());
  if (span.wait_ns != 0) on_number("wait_ns", span.wait_ns);
  if (span.preempted_ns != 0) on_number("preempted_ns", span.preempted_ns);
  for (const auto& [flag, name, text] : kNotes) {
    if ((span.flags & flag) != 0) on_text(name, text);
  }
}

}  // namespace callspan::exports
