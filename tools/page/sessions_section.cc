// SPDX-License-Identifier: Apache-2.0
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "tools/base/status_macros.h"
#include "tools/calls/call_list.h"
#include "tools/calls/explain.h"
#include "tools/page/columns.h"
#include "tools/page/sections.h"

namespace callspan::page {
namespace {

constexpr size_t kMaxListed = 100'000;
constexpr size_t kMaxExplained = 200;
constexpr size_t kMaxCauses = 8;
constexpr size_t kMaxOtherThreads = 16;

std::string PathText(const Profile& profile, const std::vector<FunctionId>& path) {
  return absl::StrJoin(path, " › ", [&](std::string* out, FunctionId function) {
    out->append(profile.functions[function].name);
  });
}

void WriteExplanation(const Profile& profile, const Explanation& explanation, JsonWriter& json) {
  json.FieldIf(explanation.basis != TypicalBasis::kNone, "typicalWall",
               explanation.typical.wall_ns);
  WriteObjects(json, "causes", explanation.causes, [&](const Cause& cause) {
    json.Field("fn", Index(cause.path.back())).Field("path", PathText(profile, cause.path));
    json.Field("kind", CauseKindName(cause.kind)).Field("extraWall", cause.extra_wall_ns());
    json.FieldIf(profile.has.cpu, "extraCpu", cause.extra_cpu_ns());
    json.Field("extraCalls", cause.extra_calls());
  });
  std::vector<OtherThread> others;
  if (!explanation.waits.empty()) others = explanation.waits.front().others;
  others.resize(std::min(others.size(), kMaxOtherThreads));
  WriteObjects(json, "meanwhile", others, [&](const OtherThread& other) {
    json.Field("thread", other.thread).Field("path", PathText(profile, other.path));
    json.Field("wall", other.overlap_ns);
  });
}

void WriteTimes(const TimeDistribution& times, JsonWriter& json) {
  json.Field("count", times.count());
  WriteObjects(json, "percentiles", std::vector{50, 90, 99, 100}, [&](int percent) {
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
  WriteColumn(json, "thread", calls, &Call::thread);
  WriteColumn(json, "start", calls, &Call::start_ns);
  WriteColumn(json, "wall", calls, &Call::wall_ns);
  if (profile.has.cpu) {
    WriteColumn(json, "cpu", calls, &Call::cpu_ns);
  } else {
    json.Key("cpu").Null();
  }
  json.EndObject();
}

// The slowest of every root.
absl::StatusOr<std::vector<Explanation>> ExplainSlowest(Profile& profile, const CallList& list) {
  const size_t share = kMaxExplained / std::max<size_t>(list.functions.size(), 1) + 1;
  std::map<FunctionId, size_t> taken;
  std::vector<CallId> ids;
  for (const Call& call : list.calls) {
    if (taken[call.function]++ < share) ids.push_back(call.id);
  }
  if (ids.empty() || !profile.range.whole()) return std::vector<Explanation>();
  return ExplainCalls(profile, ids, kMaxCauses);
}

}  // namespace

absl::StatusOr<std::string> SessionsSection(const Subject& subject) {
  Profile& profile = subject.profile;
  if (!RequireSessions(profile).ok() || profile.nodes.empty()) return std::string();
  ASSIGN_OR_RETURN(
      CallList list,
      ListSessions(profile, {.limit = kMaxListed, .all_threads = subject.options.all_threads}));
  ASSIGN_OR_RETURN(std::vector<Explanation> explained, ExplainSlowest(profile, list));
  std::map<FunctionId, std::vector<Call>> calls;
  for (Call& call : list.calls) calls[call.function].push_back(std::move(call));
  std::map<FunctionId, std::vector<Explanation>> explanations;
  for (Explanation& one : explained) explanations[one.call.function].push_back(std::move(one));

  return SectionElement("sessions", [&](JsonWriter& json) {
    WriteObjects(json, "roots", list.functions, [&](const FunctionTimes& root) {
      json.Field("fn", Index(root.function));
      WriteTimes(root.times, json);
      WriteSessions(profile, calls[root.function], json);
      WriteObjects(json, "explanations", explanations[root.function],
                   [&](const Explanation& one) { WriteExplanation(profile, one, json); });
    });
  });
}

}  // namespace callspan::page
