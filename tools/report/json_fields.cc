// SPDX-License-Identifier: Apache-2.0
#include "tools/report/json_fields.h"

#include "tools/load/overhead.h"
#include "tools/recording/file_index.h"

namespace callspan {

void BeginResult(format::Mode mode, JsonWriter& json) {
  json.BeginObject().Field("schema_version", kSchemaVersion).Field("mode", ModeName(mode));
}

void EndResult(const Warnings& warnings, JsonWriter& json) {
  json.Key("warnings").BeginArray();
  for (const Warning& warning : warnings.all()) {
    json.BeginObject().Field("code", warning.code).Field("count", warning.count);
    json.Field("message", warning.message).EndObject();
  }
  json.EndArray().EndObject();
}

void WriteCosts(const Figures& has, const Costs& costs, JsonWriter& json) {
  json.FieldIf(has.calls, "calls", costs.calls);
  json.FieldIf(has.calls, "calls_exact", !costs.share.estimated);
  WriteTimes(has, costs, json);
}

void WriteTimes(const Figures& has, const Costs& costs, JsonWriter& json) {
  json.FieldIf(has.wall, "wall_ns", costs.total.wall_ns);
  json.FieldIf(has.wall, "self_wall_ns", costs.self.wall_ns);
  json.FieldIf(has.cpu, "cpu_ns", costs.total.cpu_ns);
  json.FieldIf(has.cpu, "self_cpu_ns", costs.self.cpu_ns);
  json.FieldIf(has.wall && has.cpu, "preempted_ns", costs.total.preempted_ns);
  json.FieldIf(has.wall && has.cpu, "self_preempted_ns", costs.self.preempted_ns);
  json.FieldIf(has.samples, "samples", costs.total.samples);
  json.FieldIf(has.samples, "self_samples", costs.self.samples);
  json.FieldIf(has.overhead, "overhead_ns", costs.total.overhead_ns);
  json.FieldIf(has.overhead, "self_overhead_ns", costs.self.overhead_ns);
  json.FieldIf(has.allocations, "allocations", costs.total.allocations);
  json.FieldIf(has.allocations, "self_allocations", costs.self.allocations);
  json.FieldIf(has.allocations, "allocated_bytes", costs.total.allocated_bytes);
  json.FieldIf(has.allocations, "self_allocated_bytes", costs.self.allocated_bytes);
  json.Field("timing", has.TimingName(costs)).Field("self_timing", has.SelfTimingName(costs));
  WriteLowerBounds(costs.lower_bounds, json);
}

void WriteSlowdown(const Profile& profile, JsonWriter& json) {
  json.Field("estimated_slowdown", EstimatedSlowdown(profile)).Key("estimated_slowdown_range");
  if (const auto range = SlowdownRange(profile)) {
    json.BeginObject().Field("low", range->first).Field("high", range->second).EndObject();
  } else {
    json.Null();
  }
}

void WriteLowerBounds(uint8_t bounds, JsonWriter& json) {
  json.Field("lower_bound", (bounds & kWallAtLeast) != 0);
  json.Field("cpu_lower_bound", (bounds & kCpuAtLeast) != 0);
}

void WriteName(const Profile& profile, FunctionId function, JsonWriter& json) {
  json.Field("function_id", uint32_t{function}).Field("name", profile.functions[function].name);
}

void WriteFunction(const Profile& profile, FunctionId id, JsonWriter& json) {
  WriteFunction(profile.functions[id], id, json);
}

void WriteFunction(const Function& function, FunctionId id, JsonWriter& json) {
  json.Field("function_id", uint32_t{id}).Field("name", function.name);
  json.Field("label", function.label).Field("signature", function.signature);
  json.FieldIf(!function.symbol.empty(), "symbol", function.symbol);
  json.FieldIf(!function.module.empty(), "module", function.module);
  json.FieldIf(!function.file.empty(), "file", function.file);
  json.FieldIf(function.line != 0, "line", function.line);
}

void WriteGroup(const Profile& profile, uint32_t group, JsonWriter& json) {
  if (profile.split == Split::kNone) return;
  const Thread& thread = profile.threads[profile.groups[group].thread];
  const format::Process& process = profile.processes[thread.process].header;
  if (profile.split == Split::kByRank) {
    json.FieldIf(process.rank >= 0, "rank", process.rank);
    return;
  }
  json.Field("pid", process.pid);
  if (profile.split == Split::kByThread)
    json.Field("thread", thread.tid).Field("thread_name", thread.name);
}

}  // namespace callspan
