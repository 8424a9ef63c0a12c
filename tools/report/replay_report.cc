// SPDX-License-Identifier: Apache-2.0
#include "tools/report/replay_report.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "tools/base/arithmetic.h"
#include "tools/base/units.h"
#include "tools/profile/processes.h"
#include "tools/report/call_report.h"
#include "tools/report/cost_columns.h"
#include "tools/report/json_fields.h"
#include "tools/report/value_report.h"

namespace callspan {
namespace {

// Deeper rows give their depth as a number.
constexpr uint32_t kDeepestReplayIndent = 40;
constexpr size_t kLeastNameWidth = 24;

std::string Seconds(uint64_t ns) {
  return absl::StrFormat("%d.%06d", ns / 1'000'000'000, ns % 1'000'000'000 / 1000);
}

std::string MissingCallsNote(const Profile& profile) {
  const auto is_sampled = [](const Node& node) { return (node.costs.timing & kSampled) != 0; };
  if (std::ranges::all_of(profile.processes, TimelineHasEveryTimedCall, &Process::header) &&
      std::ranges::none_of(profile.nodes, is_sampled)) {
    return "";
  }
  return "The timeline lacks some calls: --keep, --min-time, --budget or a full file left them "
         "out.";
}

}  // namespace

ReplayText::ReplayText(const Profile& profile, const TextStyle& style)
    : profile_(profile),
      style_(style),
      many_threads_(profile.threads.size() > 1 ||
                    (!profile.threads.empty() && profile.threads[0].thread_count > 1)) {}

std::string ReplayText::Heading() const {
  const std::string note = MissingCallsNote(profile_);
  return absl::StrCat(Headline(profile_, style_), note.empty() ? "" : style_.Alert(note) + "\n",
                      "\n", style_.Bold(Cells("seconds", "wall", "blocked", "thread") + "function"),
                      "\n");
}

std::string ReplayText::Cells(const std::string& time, const std::string& wall,
                              const std::string& blocked, const std::string& thread) const {
  std::string cells = absl::StrFormat("%10s  %7s  ", time, wall);
  if (profile_.has.cpu) absl::StrAppendFormat(&cells, "%7s  ", blocked);
  if (many_threads_) absl::StrAppendFormat(&cells, "%7s  ", thread);
  return cells;
}

// A bracket stands in the last place of its rows' indent, so the top level has an indent as well.
std::string ReplayText::Indent(const ReplayRow& row) {
  std::vector<bool>& open = brackets_[row.thread];
  const uint32_t levels = std::min(row.depth, kDeepestReplayIndent);
  open.resize(levels + 1);
  std::string indent;
  for (uint32_t level = 0; level < levels; ++level) indent += open[level] ? "│ " : "  ";
  if (row.depth > levels) absl::StrAppend(&indent, "(", row.depth, ") ");
  open[levels] = row.joins_next;
  used_bracket_ |= row.joins_next;
  if (row.joins_next) return indent + (row.joins_previous ? "├ " : "┌ ");
  return indent + (row.joins_previous ? "└ " : "  ");
}

std::string ReplayText::Name(const ReplayRow& row) const {
  if (row.kind == ReplayKind::kMarker) return "* " + Printable(row.text);
  return Printable(profile_.functions[row.function].label +
                   (row.values != nullptr ? row.values->Text() : "") +
                   (row.text.empty() ? "" : " \"" + row.text + "\""));
}

std::string ReplayText::Line(const ReplayRow& row) {
  const bool timed = row.kind == ReplayKind::kCall || row.kind == ReplayKind::kClosing;
  std::string before =
      Cells(Seconds(row.time_ns), timed ? FormatDuration(row.wall_ns) : "",
            row.blocked_ns() != 0 ? FormatDuration(row.blocked_ns()) : "", absl::StrCat(row.tid)) +
      Indent(row);
  if (row.kind == ReplayKind::kClosing) before += "} ";
  std::string after = SpanFlagsText(row.flags);
  if (row.count > 1) after = " x" + FormatCount(row.count) + after;
  if (row.kind == ReplayKind::kOpening) after += " {";
  used_count_ |= row.count > 1;
  std::string name = Name(row);
  if (style_.width != kNoLimit && row.values == nullptr) {
    name = ShortenName(
        name, std::max(Excess(style_.width, DisplayWidth(before) + after.size()), kLeastNameWidth));
  }
  return absl::StrCat(before, row.kind == ReplayKind::kMarker ? style_.Alert(name) : name, after,
                      "\n");
}

std::string ReplayText::Legend() const {
  if (!used_count_) return "";
  return style_.Dim(absl::StrCat("xN is the sum of N like calls",
                                 used_bracket_ ? "; those in a bracket took turns" : "",
                                 ". --no-fold lists each.")) +
         "\n";
}

void WriteReplayRow(const Profile& profile, const ReplayRow& row, JsonWriter& json) {
  json.BeginObject().Field("pid",
                           profile.processes[profile.threads[row.thread].process].header.pid);
  json.Field("thread", row.tid).Field("depth", row.depth);
  if (row.kind == ReplayKind::kMarker) {
    json.Field("time_ns", row.time_ns).Field("text", row.text).EndObject();
    return;
  }
  const bool timed = row.kind == ReplayKind::kCall;
  WriteName(profile, row.function, json);
  json.Field("id", row.id.ToString()).FieldIf(!row.text.empty(), "label", row.text);
  WriteCallValues(row.values != nullptr ? *row.values : CallValues(), json);
  json.Field("start_ns", row.time_ns).FieldIf(timed, "wall_ns", row.wall_ns);
  json.FieldIf(timed && profile.has.cpu, "cpu_ns", row.wall_ns - row.wait_ns);
  json.FieldIf(timed && profile.has.cpu, "wait_ns", row.wait_ns);
  json.FieldIf(timed && profile.has.cpu, "preempted_ns", row.preempted_ns);
  WriteSpanFlags(row.flags, json);
  json.EndObject();
}

}  // namespace callspan
