// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "tools/base/units.h"
#include "tools/load/overhead.h"
#include "tools/page/columns.h"
#include "tools/page/sections.h"
#include "tools/page/terminal_words.h"
#include "tools/profile/path_table.h"
#include "tools/report/cost_columns.h"
#include "tools/report/info_view.h"
#include "tools/stream/samples.h"
#include "tools/totals/call_graph.h"
#include "tools/totals/function_stats.h"

namespace callspan::page {
namespace {

constexpr size_t kMaxInfoRows = 100;

using Facts = std::vector<std::pair<std::string, std::string>>;

// Settings that say nothing of how the program was measured.
bool IsPlumbing(const std::string& setting) {
  return setting == "command" || setting.ends_with("OUT") || setting.ends_with("RUN_ID") ||
         setting.ends_with("RUNTIME") || setting.ends_with("MODE");
}

void AddResourceFacts(const Profile& profile, Facts& facts) {
  using Use = format::ResourceUse;
  const auto sum = [&](uint64_t Use::* field) {
    uint64_t total = 0;
    for (const Process& process : profile.processes) total += process.header.resources.*field;
    return total;
  };
  const auto add = [&](const char* label, auto format, uint64_t Use::* one, uint64_t Use::* other) {
    facts.emplace_back(label, absl::StrCat(format(sum(one)), ", ", format(sum(other))));
  };
  const auto count = [](uint64_t value) { return FormatCount(value); };
  if (sum(&Use::peak_resident_bytes) == 0) return;
  add("User, system time", FormatDuration, &Use::user_ns, &Use::system_ns);
  facts.emplace_back("Peak memory", FormatBytes(sum(&Use::peak_resident_bytes)));
  add("Minor, major faults", count, &Use::minor_faults, &Use::major_faults);
  add("Voluntary, forced switches", count, &Use::voluntary_switches, &Use::forced_switches);
  add("Read, written", FormatBytes, &Use::read_bytes, &Use::written_bytes);
}

Facts FactsOf(const Profile& profile) {
  const Process& first = profile.processes.front();
  std::set<std::string> hosts;
  for (const Process& process : profile.processes) hosts.insert(process.host);
  const absl::Time start = absl::FromUnixNanos(static_cast<int64_t>(profile.start_realtime_ns));
  Facts facts = {
      {"Started", absl::FormatTime("%Y-%m-%d %H:%M:%S UTC", start, absl::UTCTimeZone())},
      {"Host", hosts.size() == 1 ? first.host : FormatCount(hosts.size(), "host")},
      {"Process", profile.processes.size() == 1
                      ? absl::StrCat(first.name, " ", first.header.pid)
                      : FormatCount(profile.processes.size(), "process", "processes")},
  };
  if (!profile.range.whole()) {
    facts.emplace_back("Shown", absl::StrCat(FormatDuration(profile.range.from_ns), " to ",
                                             FormatDuration(EndNs(profile))));
  }
  AddResourceFacts(profile, facts);
  for (const auto& [name, value] : first.settings) {
    if (!IsPlumbing(name)) facts.emplace_back(name, value);
  }
  return facts;
}

// A count of samples under `below` is shown with its error, `ofOne` times its square root.
void WriteSamplingError(const Profile& profile, JsonWriter& json) {
  uint64_t below = 1;
  while (absl::StrContains(FormatSamples(profile, below), "±")) ++below;
  json.Key("samplingError").BeginObject().Field("ofOne", SamplingError(profile, 1));
  json.Field("below", below).EndObject();
}

void WriteSummary(const Subject& subject, JsonWriter& json) {
  const Profile& profile = subject.profile;
  std::set<uint64_t> runs;
  for (const Process& process : profile.processes) runs.insert(process.header.run_id);
  json.Field("mode", format::kModeNames[static_cast<size_t>(profile.mode)])
      .Field("command", profile.processes.front().command)
      .Field("runs", runs.size())
      .Field("duration", EndNs(profile) - profile.range.from_ns)
      .Field("slowdown", EstimatedSlowdown(profile))
      .Field("corrected", profile.corrected);
  WriteCosts(json, "total", {profile.has, subject.marks}, 1,
             [&](size_t) -> const Costs& { return profile.costs; });
  WriteSamplingError(profile, json);
  WriteObjects(json, "facts", FactsOf(profile), [&](const auto& fact) {
    json.Field("label", fact.first).Field("value", fact.second);
  });
}

void WriteWords(const Subject& subject, JsonWriter& json) {
  const Profile& profile = subject.profile;
  json.Field("whyEmpty", profile.nodes.empty() ? NothingToShow(profile) : "");
  json.Field("whyNoSessions", WhyNoSessions(subject.profile));
  json.Field("note", ReportNote(subject.merged)).Field("info", InfoText(profile, kMaxInfoRows, {}));
  WriteColumn(json, "states", UnfinishedStates(profile), std::identity());
  json.Field("stacks", StacksAtEnd(subject.options.stacks));
  WriteParagraphs(json, "deadlocks", DeadlockParagraphs(subject.options.stacks));
  WriteWarnings(json, "warnings", profile.warnings.all());
  WriteWarnings(json, "rangeWarnings", subject.options.range_warnings);
  WriteObjects(json, "marks", subject.marks.all(), [&](const Mark& mark) {
    json.Field("sign", mark.sign).Field("meaning", mark.meaning).Field("on", mark.on);
  });
}

void WriteFunctions(const Subject& subject, JsonWriter& json) {
  const Profile& merged = subject.merged;
  std::vector<Costs> costs(merged.functions.size());
  for (const FunctionRow& row : FunctionCosts(merged)) costs[row.function] = row.costs;
  json.Key("functions").BeginObject();
  WriteColumn(json, "name", merged.functions, &Function::label);
  WriteColumn(json, "signature", merged.functions, &Function::signature);
  WriteColumn(json, "module", merged.functions, &Function::module);
  WriteColumn(json, "file", merged.functions, &Function::file);
  WriteColumn(json, "line", merged.functions, &Function::line);
  WriteCosts(json, "costs", {merged.has, subject.marks, SortKey::kSelf}, costs.size(),
             [&](size_t row) -> const Costs& { return costs[row]; });
  json.EndObject();
}

void WriteNodes(const Subject& subject, const Paths& paths, JsonWriter& json) {
  const std::vector<Paths::Step>& steps = paths.steps();
  const std::vector<Node>& nodes = subject.merged_tree;
  const Costs nothing;
  json.Key("nodes").BeginObject();
  WriteColumn(json, "parent", steps, &Paths::Step::parent);
  WriteColumn(json, "fn", steps, &Paths::Step::function);
  json.Key("unclosed").BeginArray();
  for (size_t row = 0; row < nodes.size(); ++row) {
    if (nodes[row].unclosed) json.Value(row);
  }
  json.EndArray();
  WriteCosts(
      json, "costs", {subject.profile.has, subject.marks}, steps.size(),
      [&](size_t row) -> const Costs& { return row < nodes.size() ? nodes[row].costs : nothing; });
  json.EndObject();
}

std::vector<Edge> EdgesBetweenFunctions(const Profile& profile) {
  std::vector<Edge> edges = CallEdges(profile);
  std::erase_if(edges, [](const Edge& edge) { return edge.caller == kNoFunction; });
  return edges;
}

void WriteThreads(const Subject& subject, JsonWriter& json) {
  const Profile& profile = subject.profile;
  json.Key("threads").BeginObject();
  WriteColumn(json, "name", profile.threads,
              [](const Thread& thread) { return absl::StrCat(thread.name, " ", thread.tid); });
  WriteColumn(json, "pid", profile.threads,
              [&](const Thread& thread) { return profile.processes[thread.process].header.pid; });
  WriteCosts(json, {profile.has, subject.marks}, profile.threads);
  json.EndObject();
}

// Each thread's part of the nodes, the functions and the edges.
void WriteThreadParts(const Subject& subject, const std::vector<Edge>& merged_edges, Paths& paths,
                      JsonWriter& json) {
  const Profile& profile = subject.profile;
  if (profile.split != Split::kByThread) {
    json.Key("byThread").Null();
    return;
  }
  const auto write = [&](const char* key, const auto& rows, SortKey sort, auto merged_row) {
    json.Key(key).BeginObject();
    WriteColumn(json, "thread", rows,
                [&](const auto& row) { return profile.groups[row.group].thread; });
    WriteColumn(json, "row", rows, merged_row);
    WriteCosts(json, {profile.has, subject.marks, sort}, rows);
    json.EndObject();
  };
  std::vector<PathId> path_of_node;
  paths.AddNodes(subject.thread_tree, path_of_node);
  std::map<std::pair<FunctionId, FunctionId>, size_t> edge_rows;
  for (const Edge& edge : merged_edges) {
    edge_rows.emplace(std::pair(edge.caller, edge.callee), edge_rows.size());
  }
  json.Key("byThread").BeginObject();
  write("nodes", subject.thread_tree, SortKey::kTotal,
        [&](const Node& node) { return path_of_node[&node - subject.thread_tree.data()]; });
  write("functions", FunctionCosts(profile), SortKey::kSelf, &FunctionRow::function);
  write("edges", EdgesBetweenFunctions(profile), SortKey::kTotal,
        [&](const Edge& edge) { return edge_rows.at({edge.caller, edge.callee}); });
  json.EndObject();
}

}  // namespace

std::string ProfileSection(const Subject& subject, Paths& paths) {
  const std::vector<Edge> edges = EdgesBetweenFunctions(subject.merged);
  return SectionElement("profile", [&](JsonWriter& json) {
    WriteSummary(subject, json);
    WriteFunctions(subject, json);
    WriteThreads(subject, json);
    WriteThreadParts(subject, edges, paths, json);
    WriteNodes(subject, paths, json);
    json.Key("edges").BeginObject();
    WriteColumn(json, "caller", edges, &Edge::caller);
    WriteColumn(json, "callee", edges, &Edge::callee);
    WriteCosts(json, {subject.profile.has, subject.marks}, edges);
    json.EndObject();
    WriteWords(subject, json);
  });
}

}  // namespace callspan::page
