// SPDX-License-Identifier: Apache-2.0
#include <map>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "tools/base/status_macros.h"
#include "tools/base/units.h"
#include "tools/calls/call_list.h"
#include "tools/calls/explain.h"
#include "tools/page/arrows.h"
#include "tools/page/columns.h"
#include "tools/page/sections.h"
#include "tools/page/terminal_words.h"
#include "tools/report/call_report.h"
#include "tools/report/path_report.h"

namespace callspan::page {
namespace {

constexpr size_t kMaxListed = 100'000;
constexpr size_t kMaxExplained = 200;
constexpr size_t kMaxCauses = 8;

void WriteExplained(const Profile& profile, const Explanation& explanation, JsonWriter& json) {
  json.Field("id", explanation.call.id.ToString());
  json.FieldIf(explanation.basis != TypicalBasis::kNone, "typicalWall",
               explanation.typical.wall_ns);
  WriteObjects(json, "causes", explanation.causes, [&](const Cause& cause) {
    json.Field("fn", Index(cause.path.back())).Field("path", PathText(profile, cause.path));
    json.Field("kind", CauseKindName(cause.kind)).Field("extraWall", cause.extra_wall_ns());
    json.FieldIf(profile.has.cpu, "extraCpu", cause.extra_cpu_ns());
    json.Field("extraCalls", cause.extra_calls());
  });
  WriteColumn(json, "callsWithValues", explanation.calls_with_values, [&](const Call& call) {
    return absl::StrCat(profile.functions[call.function].label, call.values.Text(), ": ",
                        FormatDuration(call.wall_ns));
  });
  WriteParagraphs(json, "waits", WaitParagraphs(profile, explanation));
}

void WriteTimes(const FunctionTimes& root, JsonWriter& json) {
  const TimeDistribution& times = root.times;
  json.Field("count", times.count());
  WriteObjects(json, "percentiles",
               root.only_slow ? std::vector{100} : std::vector{50, 90, 99, 100}, [&](int percent) {
                 json.Field("label", percent == 100 ? "max" : absl::StrCat("p", percent));
                 json.Field("wall", percent == 100 ? times.max_ns() : times.Percentile(percent));
               });
  const std::vector<HistogramBucket> buckets = times.Histogram();
  json.Key("histogram").BeginObject();
  WriteColumn(json, "low", buckets, &HistogramBucket::from_ns);
  WriteColumn(json, "high", buckets, &HistogramBucket::to_ns);
  WriteColumn(json, "count", buckets, &HistogramBucket::count);
  json.EndObject();
}

void WriteSessions(const Profile& profile, const std::vector<Call>& calls, JsonWriter& json) {
  json.Key("sessions").BeginObject();
  WriteColumn(json, "id", calls, [](const Call& call) { return call.id.ToString(); });
  WriteColumn(json, "label", calls, &Call::label);
  WriteColumn(json, "values", calls, [](const Call& call) { return call.values.Text(); });
  WriteColumn(json, "thread", calls, &Call::thread);
  WriteColumn(json, "start", calls, &Call::start_ns);
  WriteColumn(json, "wall", calls, &Call::wall_ns);
  WriteColumn(json, "queued", calls, &Call::queued_ns);
  WriteColumn(json, "whole", calls, [](const Call& call) { return IsWhole(call.flags); });
  WriteColumn(json, "ending", calls, [](const Call& call) { return SpanFlagsText(call.flags); });
  if (profile.has.cpu) {
    WriteColumn(json, "cpu", calls, &Call::cpu_ns);
    WriteColumn(json, "preempted", calls, &Call::preempted_ns);
  } else {
    json.Key("cpu").Null().Key("preempted").Null();
  }
  json.EndObject();
}

// The slowest of every root, and of each of its threads.
absl::StatusOr<std::vector<Explanation>> ExplainSlowest(Profile& profile, const CallList& list) {
  const size_t share = kMaxExplained / std::max<size_t>(list.functions.size(), 1) + 1;
  std::map<FunctionId, size_t> taken;
  std::set<std::pair<FunctionId, uint32_t>> threads;
  std::vector<CallId> ids;
  for (const Call& call : list.calls) {
    const bool leads_thread =
        threads.size() < kMaxExplained && threads.emplace(call.function, call.thread).second;
    if (taken[call.function]++ < share || leads_thread) ids.push_back(call.id);
  }
  if (ids.empty() || !profile.range.whole()) return std::vector<Explanation>();
  return ExplainCalls(profile, ids, kMaxCauses);
}

}  // namespace

std::string WhyNoSessions(Profile& profile) {
  const absl::Status status =
      profile.nodes.empty() ? ListSessions(profile, {}).status() : RequireSessions(profile);
  return std::string(status.message());
}

absl::StatusOr<std::string> SessionsSection(const Subject& subject) {
  Profile& profile = subject.profile;
  if (!RequireSessions(profile).ok() || profile.nodes.empty()) return std::string();
  ASSIGN_OR_RETURN(
      CallList list,
      ListSessions(profile, {.limit = kMaxListed, .all_threads = subject.options.all_threads}));
  ASSIGN_OR_RETURN(std::vector<Explanation> explained, ExplainSlowest(profile, list));
  ASSIGN_OR_RETURN(const Tasks tasks, Tasks::Read(profile, Tasks::Detail::kTimes));
  std::map<FunctionId, std::vector<Call>> calls;
  for (Call& call : list.calls) calls[call.function].push_back(std::move(call));
  std::map<FunctionId, std::vector<Explanation>> explanations;
  for (Explanation& one : explained) explanations[one.call.function].push_back(std::move(one));

  return SectionElement("sessions", [&](JsonWriter& json) {
    WriteObjects(json, "roots", list.functions, [&](const FunctionTimes& root) {
      json.Field("fn", Index(root.function)).Field("calls", root.calls);
      WriteTimes(root, json);
      WriteSessions(profile, calls[root.function], json);
      WriteArrows(tasks, calls[root.function], json);
      WriteObjects(json, "explanations", explanations[root.function],
                   [&](const Explanation& one) { WriteExplained(profile, one, json); });
    });
  });
}

}  // namespace callspan::page
