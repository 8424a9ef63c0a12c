// SPDX-License-Identifier: Apache-2.0
#include <algorithm>

#include "tools/load/overhead.h"
#include "tools/profile/processes.h"
#include "tools/profile/resource_fields.h"
#include "tools/report/info_view.h"
#include "tools/report/json_fields.h"

namespace callspan {
namespace {

void WriteResources(const format::ResourceUse& use, bool of_process, JsonWriter& json) {
  json.Key("resources").BeginObject();
  for (const ResourceField& field : kResourceFields) {
    json.FieldIf(of_process || field.of_threads, field.name, use.*field.value);
  }
  json.EndObject();
}

void WriteThread(const Profile& profile, const Thread& thread, JsonWriter& json) {
  const Figures& has = profile.has;
  const Amount time = thread.AllTime();
  json.BeginObject().Field("thread", thread.tid).Field("name", thread.name);
  json.Field("thread_count", thread.thread_count).Field("ended", thread.ended);
  json.Field("start_ns", thread.start_ns).Field("end_ns", thread.end_ns);
  json.FieldIf(has.calls, "calls", thread.costs.calls)
      .FieldIf(has.samples, "samples", time.samples);
  json.FieldIf(has.allocations, "allocations", time.allocations)
      .FieldIf(has.allocations, "allocated_bytes", time.allocated_bytes);
  json.FieldIf(has.wall, "wall_ns", time.wall_ns).FieldIf(has.cpu, "cpu_ns", time.cpu_ns);
  json.FieldIf(has.wall && has.cpu, "blocked_ns", time.blocked_ns());
  json.FieldIf(has.wall && has.cpu, "preempted_ns", time.preempted_ns);
  WriteResources(thread.resources, false, json);
  json.Field("unclosed", thread.unclosed_count).Key("innermost_unclosed").BeginArray();
  for (const FunctionId function : thread.innermost_unclosed) {
    WriteName(profile, function, json.BeginObject());
    json.EndObject();
  }
  json.EndArray().EndObject();
}

void WriteRecordingFacts(const Process& process, JsonWriter& json) {
  const format::Process& header = process.header;
  json.Key("settings").BeginObject();
  for (const auto& [name, value] : process.settings) json.Field(name, value);
  json.EndObject();
  json.Field("clock", (header.flags & format::kMonotonicClock) != 0 ? "monotonic" : "counter");
  json.Key("probe_cost").BeginObject();
  json.Field("timed_ps", header.probe_cost.timed_ps());
  json.Field("counted_ps", header.probe_cost.counted_ps)
      .Field("line_ps", header.probe_cost.line_ps)
      .EndObject();
  json.Key("anomalies").BeginArray();
  for (const auto& [anomaly, count] : AnomaliesOf(header)) {
    json.BeginObject()
        .Field("code", anomaly.code)
        .Field("count", count)
        .Field("message", anomaly.message);
    json.Field("lost", anomaly.severity == format::Severity::kLoss).EndObject();
  }
  json.EndArray();
}

void WriteProcess(const Profile& profile, uint32_t index, size_t limit, JsonWriter& json) {
  const Process& process = profile.processes[index];
  const format::Process& header = process.header;
  json.BeginObject().Field("pid", header.pid).Field("parent_pid", header.parent_pid);
  json.FieldIf(header.rank >= 0, "rank", header.rank).Field("host", process.host);
  json.Field("command", process.command).Field("path", process.path);
  json.Field("state", StatusName(process.status))
      .Field("forked", (header.flags & format::kForked) != 0);
  json.Field("paused", header.control.actual == format::Activity::kPaused);
  json.Field("start_ns", process.start_ns)
      .Field("end_ns", process.end_ns)
      .Field("paused_ns", process.paused_ns);
  WriteRecordingFacts(process, json);
  WriteResources(header.resources, true, json);
  json.Key("threads").BeginArray();
  const std::span<const Thread> threads = ThreadsOf(profile, index);
  for (const Thread& thread : threads.first(std::min(threads.size(), limit)))
    WriteThread(profile, thread, json);
  json.EndArray().EndObject();
}

}  // namespace

void WriteInfo(const Profile& profile, size_t limit, JsonWriter& json) {
  json.Field("start_realtime_ns", profile.start_realtime_ns).Field("duration_ns", profile.end_ns);
  json.FieldIf(profile.has.calls, "calls", profile.costs.calls);
  json.FieldIf(profile.has.samples, "samples", profile.costs.total.samples);
  json.FieldIf(profile.has.allocations, "allocations", profile.costs.total.allocations);
  json.FieldIf(profile.has.allocations, "allocated_bytes", profile.costs.total.allocated_bytes);
  const uint64_t interval_ns = profile.processes[0].header.sample_interval_ns;
  json.FieldIf(interval_ns != 0, "sample_interval_ns", interval_ns);
  json.Field("reached_sample_interval_ns", profile.sample_rate.ReachedIntervalNs());
  json.Field("paths", profile.nodes.size());
  WriteSlowdown(profile, json);
  json.Key("processes").BeginArray();
  for (uint32_t index = 0; index < std::min(profile.processes.size(), limit); ++index)
    WriteProcess(profile, index, limit, json);
  json.EndArray();
}

}  // namespace callspan
