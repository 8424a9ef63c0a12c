// SPDX-License-Identifier: Apache-2.0
#include "tools/report/explain_report.h"

#include <cmath>
#include <span>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "tools/base/units.h"
#include "tools/report/call_report.h"
#include "tools/report/json_fields.h"
#include "tools/report/lock_report.h"
#include "tools/report/path_report.h"

namespace callspan {
namespace {

constexpr size_t kBriefThreads = 5;
// A brief explanation only counts the causes that are this many times smaller than the largest.
constexpr int64_t kBriefFraction = 100;

std::string Duration(double ns) { return FormatDuration(std::llround(std::max(ns, 0.0))); }

std::string SignedDuration(int64_t ns) {
  return (ns < 0 ? "-" : "+") + FormatDuration(std::abs(ns));
}

// "3", "0.001".
std::string MeanCount(double count) {
  if (count >= 100) return FormatCount(std::llround(count));
  return count > 0 && count < 0.001 ? "<0.001" : absl::StrFormat("%.3g", count);
}

const char* Why(const Profile& profile, CauseKind kind) {
  switch (kind) {
    case CauseKind::kMoreCalls:
      return "more calls";
    case CauseKind::kMoreCpu:
      return profile.has.cpu ? "more cpu" : "slower";
    case CauseKind::kWaiting:
      return "blocked";
    case CauseKind::kQueued:
      return "queued";
    case CauseKind::kPreempted:
      break;
  }
  return "preempted";
}

std::string TypicalText(const Profile& profile, const Explanation& explanation) {
  if (explanation.basis == TypicalBasis::kNone) {
    return "There is no other call to compare it with, so all of its time counts as extra.\n";
  }
  const PathCost& typical = explanation.typical;
  std::string text = "A typical call: " + Duration(typical.wall_ns) + " wall";
  if (profile.has.cpu) text += ", " + Duration(typical.cpu_ns()) + " cpu";
  return text + " (from " + FormatCount(explanation.typical_count, "call") +
         (explanation.basis == TypicalBasis::kMiddleHalf ? " around the median"
                                                         : " not on the timeline") +
         ")\n";
}

std::string CausesText(const Profile& profile, const Explanation& explanation, bool brief,
                       const TextStyle& style) {
  if (explanation.causes.empty()) return "No part of it took longer than is typical.\n";
  std::vector<Column> columns = {{"extra"}};
  if (profile.has.cpu) columns.push_back({"extra cpu"});
  columns.insert(columns.end(),
                 {{"calls"}, {"typical"}, {"why", Align::kLeft}, PathColumn("where")});
  TextTable table(std::move(columns));
  size_t hidden = explanation.more_causes;
  for (const Cause& cause : explanation.causes) {
    if (brief && cause.extra_wall_ns() < explanation.causes[0].extra_wall_ns() / kBriefFraction) {
      ++hidden;
      continue;
    }
    std::vector<std::string> cells = {SignedDuration(cause.extra_wall_ns())};
    if (profile.has.cpu) cells.push_back(SignedDuration(cause.extra_cpu_ns()));
    cells.insert(cells.end(), {MeanCount(cause.actual.calls), MeanCount(cause.typical.calls),
                               Why(profile, cause.kind), PathText(profile, cause.path)});
    table.AddRow(std::move(cells));
  }
  return table.Render(style) + MoreRowsNote(hidden, "cause", style);
}

const char* StateOf(const OtherThread& other) {
  if (other.wait_ns * 2 <= other.overlap_ns) return "running";
  return other.preempted_ns * 2 > other.wait_ns ? "preempted" : "blocked";
}

std::string QueuedText(const Profile& profile, const LongWait& wait) {
  return absl::StrCat("\nWhile it was queued for ", FormatDuration(wait.wait.wait_ns),
                      wait.path.size() > 1 ? " after " + PathText(profile, {wait.path.back()}) : "",
                      ", until thread ", wait.wait.tid, " took it up");
}

std::string WaitText(const Profile& profile, const LongWait& wait, bool brief,
                     const TextStyle& style) {
  const bool preempted = wait.wait.preempted_ns * 2 > wait.wait.wait_ns;
  const std::string start =
      wait.is_queued ? QueuedText(profile, wait)
                     : absl::StrCat("\nWhile it ", preempted ? "was preempted for " : "waited ",
                                    FormatDuration(wait.wait.wait_ns), " in ",
                                    PathText(profile, {wait.path.back()}));
  const std::string which = wait.is_queued ? "" : "other ";
  if (wait.others.empty()) return start + ", no " + which + "thread has a call on the timeline.\n";
  TextTable table({{"thread"}, {"id"}, {"for"}, {"state", Align::kLeft}, PathColumn("in")});
  const size_t shown = std::min(wait.others.size(), brief ? kBriefThreads : kNoLimit);
  for (const OtherThread& other : std::span(wait.others).first(shown)) {
    table.AddRow({std::to_string(other.tid), other.id.ToString(), FormatDuration(other.overlap_ns),
                  StateOf(other), PathText(profile, other.path)});
  }
  return start + ", " + which + "threads were in:\n" + table.Render(style) +
         MoreRowsNote(wait.others.size() - shown, "row", style);
}

std::string CallsWithValuesText(const Profile& profile, const std::vector<Call>& calls,
                                const TextStyle& style) {
  if (calls.empty()) return "";
  TextTable table({{"id"}, {"wall"}, {"function", Align::kLeft}});
  for (const Call& call : calls) {
    table.AddRow({call.id.ToString(), FormatDuration(call.wall_ns),
                  profile.functions[call.function].label + call.values.Text()});
    table.KeepWhole();
  }
  return "\nThe longest calls under it that have values:\n" + table.Render(style);
}

void WriteTypical(const Profile& profile, const Explanation& explanation, JsonWriter& json) {
  json.Key("typical");
  if (explanation.basis == TypicalBasis::kNone) {
    json.Null();
    return;
  }
  json.BeginObject().Field("count", explanation.typical_count);
  json.Field("basis", explanation.basis == TypicalBasis::kMiddleHalf ? "middle_half" : "not_kept");
  json.Field("wall_ns", std::llround(explanation.typical.wall_ns));
  json.FieldIf(profile.has.cpu, "cpu_ns", std::llround(explanation.typical.cpu_ns())).EndObject();
}

void WriteCause(const Profile& profile, const Cause& cause, JsonWriter& json) {
  json.BeginObject();
  WriteName(profile, cause.path.back(), json);
  WritePath(profile, cause.path, json);
  json.Field("kind", CauseKindName(cause.kind)).Field("extra_wall_ns", cause.extra_wall_ns());
  json.FieldIf(profile.has.cpu, "extra_cpu_ns", cause.extra_cpu_ns());
  json.FieldIf(profile.has.cpu, "extra_wait_ns",
               cause.extra_wall_ns() - cause.extra_cpu_ns() - cause.extra_queued_ns());
  json.Field("extra_queued_ns", cause.extra_queued_ns());
  json.Field("extra_calls", cause.extra_calls()).Field("calls", std::llround(cause.actual.calls));
  json.Field("typical_calls", cause.typical.calls);
  json.Field("self_wall_ns", std::llround(cause.actual.wall_ns));
  json.Field("typical_self_wall_ns", std::llround(cause.typical.wall_ns)).EndObject();
}

void WriteWait(const Profile& profile, const LongWait& wait, JsonWriter& json) {
  json.BeginObject();
  WriteName(profile, wait.path.back(), json);
  WritePath(profile, wait.path, json);
  json.Field("queued", wait.is_queued).Field("thread", wait.wait.tid);
  json.Field("start_ns", wait.wait.start_ns).Field("wait_ns", wait.wait.wait_ns);
  json.Field("preempted_ns", wait.wait.preempted_ns).Key("other_threads").BeginArray();
  for (const OtherThread& other : wait.others) {
    json.BeginObject().Field("thread", other.tid).Field("id", other.id.ToString());
    WriteName(profile, other.path.back(), json);
    WritePath(profile, other.path, json);
    json.Field("overlap_ns", other.overlap_ns).Field("wait_ns", other.wait_ns);
    json.Field("preempted_ns", other.preempted_ns).EndObject();
  }
  json.EndArray().EndObject();
}

}  // namespace

std::string ExplanationText(const Profile& profile, const Explanation& explanation, bool brief,
                            const TextStyle& style) {
  std::string text = CallHeading(profile, explanation.call, style) +
                     TypicalText(profile, explanation) + "\n" +
                     CausesText(profile, explanation, brief, style) +
                     CallsWithValuesText(profile, explanation.calls_with_values, style) +
                     AwaitedLocksText(profile, explanation.locks, brief, style);
  for (const LongWait& wait : explanation.waits) text += WaitText(profile, wait, brief, style);
  return text;
}

void WriteExplanation(const Profile& profile, const Explanation& explanation, JsonWriter& json) {
  json.Key("call").BeginObject();
  WriteCall(profile, explanation.call, json);
  json.EndObject();
  WriteTypical(profile, explanation, json);
  json.Key("causes").BeginArray();
  for (const Cause& cause : explanation.causes) WriteCause(profile, cause, json);
  json.EndArray().Key("calls_with_values").BeginArray();
  for (const Call& call : explanation.calls_with_values) {
    WriteCall(profile, call, json.BeginObject());
    json.EndObject();
  }
  json.EndArray().Key("waits").BeginArray();
  for (const LongWait& wait : explanation.waits) WriteWait(profile, wait, json);
  json.EndArray();
  WriteAwaitedLocks(profile, explanation.locks, json);
}

}  // namespace callspan
