// SPDX-License-Identifier: Apache-2.0
#include "tools/export/tables.h"

#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/export/event_tables.h"
#include "tools/export/totals.h"
#include "tools/profile/resource_fields.h"
#include "tools/recording/file_index.h"
#include "tools/stream/recording_files.h"
#include "tools/stream/spans.h"
#include "tools/totals/call_graph.h"
#include "tools/totals/function_stats.h"
#include "tools/totals/line_costs.h"

namespace callspan::exports {
namespace {

using Columns = std::vector<Column>;

Columns operator+(Columns first, const Columns& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Columns CostColumns(const char* count_name = "calls") {
  return {{count_name},    {"wall_ns"}, {"self_wall_ns"}, {"cpu_ns"},
          {"self_cpu_ns"}, {"samples"}, {"self_samples"}, {"overhead_ns"}};
}

void PutCosts(const Figures& has, const Costs& costs, TableWriter& out) {
  out.NumberIf(has.calls, costs.calls);
  out.NumberIf(has.wall, costs.total.wall_ns).NumberIf(has.wall, costs.self.wall_ns);
  out.NumberIf(has.cpu, costs.total.cpu_ns).NumberIf(has.cpu, costs.self.cpu_ns);
  out.NumberIf(has.samples, costs.total.samples).NumberIf(has.samples, costs.self.samples);
  out.NumberIf(has.overhead, costs.total.overhead_ns);
}

// These end their rows, so that scripts find the other columns where they always were.
Columns LastCostColumns() {
  return {{"lower_bound"},      {"cpu_lower_bound"}, {"allocations"},
          {"self_allocations"}, {"allocated_bytes"}, {"self_allocated_bytes"}};
}

void EndCostRow(const Figures& has, const Costs& costs, TableWriter& out) {
  for (const LowerBounds bound : {kWallAtLeast, kCpuAtLeast})
    out.Number((costs.lower_bounds & bound) != 0 ? 1 : 0);
  for (const auto figure : {&Amount::allocations, &Amount::allocated_bytes})
    out.NumberIf(has.allocations, costs.total.*figure)
        .NumberIf(has.allocations, costs.self.*figure);
  out.EndRow();
}

Columns ProcessColumns() { return {{"process"}, {"host", true}, {"rank"}, {"pid"}}; }

void PutProcess(const Process& process, TableWriter& out) {
  out.Number(process.number).Text(process.host);
  out.NumberIf(process.header.rank >= 0, process.header.rank).Number(process.header.pid);
}

Columns ThreadColumns() { return ProcessColumns() + Columns{{"thread"}, {"thread_name", true}}; }

void PutThread(const Profile& profile, const Thread& thread, TableWriter& out) {
  PutProcess(profile.processes[thread.process], out);
  out.Number(thread.tid).Text(thread.name);
}

// What ends each row of totals: whose it is, and which of its figures are estimates.
Columns GroupColumns(const Profile& profile) {
  return (profile.split == Split::kNone ? Columns() : ThreadColumns()) +
         Columns{{"calls_exact"}, {"timing", true}, {"self_timing", true}} + LastCostColumns();
}

void EndGroupRow(const Profile& profile, uint32_t group, const Costs& costs, TableWriter& out) {
  if (profile.split != Split::kNone) {
    PutThread(profile, profile.threads[profile.groups[group].thread], out);
  }
  out.NumberIf(profile.has.calls, costs.share.estimated ? 0 : 1);
  out.Text(profile.has.TimingName(costs)).Text(profile.has.SelfTimingName(costs));
  EndCostRow(profile.has, costs, out);
}

Columns ResourceColumns() {
  Columns columns;
  for (const ResourceField& field : kResourceFields) columns.push_back({field.name});
  return columns;
}

TableWriter& PutResources(const format::ResourceUse& use, TableWriter& out) {
  for (const ResourceField& field : kResourceFields) out.Number(use.*field.value);
  return out;
}

void PutName(const Profile& profile, FunctionId function, TableWriter& out) {
  if (function == kNoFunction) {
    out.Null().Null();
  } else {
    out.Number(function).Text(profile.functions[function].name);
  }
}

absl::Status WriteFunctions(const Profile& profile, const Options&, TableWriter& out) {
  out.BeginTable("functions", Columns{{"function_id"}, {"name", true}} + CostColumns() +
                                  Columns{{"label", true},
                                          {"signature", true},
                                          {"symbol", true},
                                          {"module", true},
                                          {"file", true},
                                          {"line"}} +
                                  GroupColumns(profile));
  for (const FunctionRow& row : FunctionCosts(profile)) {
    const Function& function = profile.functions[row.function];
    PutName(profile, row.function, out);
    PutCosts(profile.has, row.costs, out);
    out.Text(function.label).Text(function.signature).TextIfAny(function.symbol);
    out.TextIfAny(function.module).TextIfAny(function.file);
    out.NumberIf(function.line != 0, function.line);
    EndGroupRow(profile, row.group, row.costs, out);
  }
  return absl::OkStatus();
}

absl::Status WriteTree(const Profile& profile, const Options& options, TableWriter& out) {
  out.BeginTable("tree", Columns{{"id"}, {"parent"}, {"depth"}, {"function_id"}, {"name", true}} +
                             CostColumns() + GroupColumns(profile));
  for (NodeId id{}; id < profile.nodes.size() && !out.failed(); ++id) {
    const Node& node = profile.nodes[id];
    out.Number(id).NumberIf(node.parent != kNoNode, node.parent).Number(node.depth);
    PutName(profile, node.function, out);
    PutCosts(profile.has, node.costs, out);
    EndGroupRow(profile, node.group, node.costs, out);
    NoteProgress(options, id, profile.nodes.size());
  }
  return absl::OkStatus();
}

absl::Status WriteEdges(const Profile& profile, const Options&, TableWriter& out) {
  out.BeginTable("edges",
                 Columns{{"caller_id"}, {"caller", true}, {"callee_id"}, {"callee", true}} +
                     CostColumns() + GroupColumns(profile));
  for (const Edge& edge : CallEdges(profile)) {
    PutName(profile, edge.caller, out);
    PutName(profile, edge.callee, out);
    PutCosts(profile.has, edge.costs, out);
    EndGroupRow(profile, edge.group, edge.costs, out);
  }
  return absl::OkStatus();
}

absl::Status WriteLines(const Profile& profile, const Options&, TableWriter& out) {
  out.BeginTable("lines", Columns{{"file", true}, {"line"}, {"function_id"}, {"name", true}} +
                              CostColumns("hits") + LastCostColumns());
  for (const LineCost& line : LineCosts(profile)) {
    out.TextIfAny(line.file).NumberIf(line.line != 0, line.line);
    PutName(profile, line.function, out);
    PutCosts(profile.has, line.costs, out);
    EndCostRow(profile.has, line.costs, out);
  }
  return absl::OkStatus();
}

absl::Status WriteProcesses(const Profile& profile, const Options&, TableWriter& out) {
  out.BeginTable("processes", ProcessColumns() +
                                  Columns{{"parent_pid"},
                                          {"command", true},
                                          {"mode", true},
                                          {"start_unix_ns"},
                                          {"start_ns"},
                                          {"end_ns"}} +
                                  ResourceColumns());
  for (const Process& process : profile.processes) {
    PutProcess(process, out);
    out.Number(process.header.parent_pid).Text(process.command).Text(ModeName(profile.mode));
    out.Number(process.header.start_realtime_ns).Number(process.start_ns).Number(process.end_ns);
    PutResources(process.header.resources, out).EndRow();
  }
  return absl::OkStatus();
}

absl::Status WriteThreads(const Profile& profile, const Options&, TableWriter& out) {
  out.BeginTable("threads", ThreadColumns() + Columns{{"start_ns"}, {"end_ns"}} + CostColumns() +
                                ResourceColumns() + LastCostColumns());
  for (const Thread& thread : profile.threads) {
    PutThread(profile, thread, out);
    out.Number(thread.start_ns).Number(thread.end_ns);
    PutCosts(profile.has, thread.costs, out);
    EndCostRow(profile.has, thread.costs, PutResources(thread.resources, out));
  }
  return absl::OkStatus();
}

absl::Status WriteCounters(Profile& profile, const Options&, TableWriter& out) {
  out.BeginTable("counters",
                 ProcessColumns() + Columns{{"thread"}, {"time_ns"}} + ResourceColumns());
  for (uint32_t process = 0; process < profile.processes.size(); ++process) {
    ASSIGN_OR_RETURN(const auto samples, ReadResourceSamples(profile, process));
    for (const ResourceSample& sample : samples) {
      PutProcess(profile.processes[process], out);
      out.NumberIf(sample.tid != 0, sample.tid).Number(sample.time_ns);
      PutResources(sample.resources, out).EndRow();
    }
  }
  return absl::OkStatus();
}

absl::Status WriteWarnings(const Profile& profile, const Options&, TableWriter& out) {
  out.BeginTable("warnings", {{"code", true}, {"count"}, {"message", true}});
  for (const Warning& warning : profile.warnings.all()) {
    out.Text(warning.code).Number(warning.count).Text(warning.message).EndRow();
  }
  return absl::OkStatus();
}

absl::Status Always(const Profile&) { return absl::OkStatus(); }

absl::Status RequireCalls(const Profile& profile) { return RequireTimeline(profile, "this table"); }

absl::Status RequireSamples(const Profile& profile) {
  if (profile.mode == format::Mode::kSample) return absl::OkStatus();
  return Error("this table needs samples with their times, and this recording was made in ",
               ModeName(profile.mode), " mode: record again with `callspan run --mode=sample`");
}

}  // namespace

const std::vector<Table>& Tables() {
  static const std::vector<Table> tables = {
      {"functions", Always, WriteFunctions},
      {"tree", Always, WriteTree},
      {"edges", Always, WriteEdges},
      {"lines", RequireLines, WriteLines},
      {"calls", RequireCalls, WriteCalls},
      {"markers", RequireCalls, WriteMarkers},
      {"samples", RequireSamples, WriteSamples},
      {"counters", Always, WriteCounters},
      {"threads", Always, WriteThreads},
      {"processes", Always, WriteProcesses},
      // Last, so that it has what streaming found.
      {"warnings", Always, WriteWarnings},
  };
  return tables;
}

}  // namespace callspan::exports
