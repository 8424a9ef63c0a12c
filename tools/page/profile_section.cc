// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "tools/base/units.h"
#include "tools/load/overhead.h"
#include "tools/page/columns.h"
#include "tools/page/sections.h"
#include "tools/profile/path_table.h"
#include "tools/totals/call_graph.h"
#include "tools/totals/function_stats.h"

namespace callspan::page {
namespace {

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

void WriteSummary(const Profile& profile, JsonWriter& json) {
  json.Field("mode", format::kModeNames[static_cast<size_t>(profile.mode)])
      .Field("command", profile.processes.front().command)
      .Field("duration", EndNs(profile) - profile.range.from_ns)
      .Field("slowdown", EstimatedSlowdown(profile))
      .Field("corrected", profile.corrected);
  WriteCosts(json, "total", profile.has, 1, [&](size_t) -> const Costs& { return profile.costs; });
  WriteObjects(json, "facts", FactsOf(profile), [&](const auto& fact) {
    json.Field("label", fact.first).Field("value", fact.second);
  });
  WriteObjects(json, "warnings", profile.warnings.all(), [&](const Warning& warning) {
    json.Field("code", warning.code).Field("count", warning.count);
    json.Field("message", warning.message);
  });
}

std::string CaveatOf(const Profile& profile, const Costs& costs) {
  const bool timed = profile.mode != format::Mode::kCount && profile.mode != format::Mode::kSample;
  if (timed && (costs.timing & kSampled) != 0) return "sampled";
  return IsMostlyOverhead(profile, costs.self) ? "probes" : "";
}

void WriteFunctions(const Profile& merged, JsonWriter& json) {
  std::vector<Costs> costs(merged.functions.size());
  for (const FunctionRow& row : FunctionCosts(merged)) costs[row.function] = row.costs;
  json.Key("functions").BeginObject();
  WriteColumn(json, "name", merged.functions, &Function::label);
  WriteColumn(json, "signature", merged.functions, &Function::signature);
  WriteColumn(json, "module", merged.functions, &Function::module);
  WriteColumn(json, "file", merged.functions, &Function::file);
  WriteColumn(json, "line", merged.functions, &Function::line);
  WriteColumn(json, "caveat", costs, [&](const Costs& row) { return CaveatOf(merged, row); });
  WriteCosts(json, "costs", merged.has, costs.size(),
             [&](size_t row) -> const Costs& { return costs[row]; });
  json.EndObject();
}

void WriteNodes(const Profile& merged, const Paths& paths, JsonWriter& json) {
  const std::vector<Paths::Step>& steps = paths.steps();
  const Costs nothing;
  json.Key("nodes").BeginObject();
  WriteColumn(json, "parent", steps, &Paths::Step::parent);
  WriteColumn(json, "fn", steps, &Paths::Step::function);
  WriteCosts(json, "costs", merged.has, steps.size(), [&](size_t row) -> const Costs& {
    return row < merged.nodes.size() ? merged.nodes[row].costs : nothing;
  });
  json.EndObject();
}

void WriteEdges(const Profile& merged, JsonWriter& json) {
  std::vector<Edge> edges = CallEdges(merged);
  std::erase_if(edges, [](const Edge& edge) { return edge.caller == kNoFunction; });
  json.Key("edges").BeginObject();
  WriteColumn(json, "caller", edges, &Edge::caller);
  WriteColumn(json, "callee", edges, &Edge::callee);
  WriteCosts(json, merged.has, edges);
  json.EndObject();
}

void WriteThreads(const Subject& subject, JsonWriter& json) {
  const Profile& profile = subject.profile;
  json.Key("threads").BeginObject();
  WriteColumn(json, "name", profile.threads,
              [](const Thread& thread) { return absl::StrCat(thread.name, " ", thread.tid); });
  WriteColumn(json, "pid", profile.threads,
              [&](const Thread& thread) { return profile.processes[thread.process].header.pid; });
  WriteCosts(json, profile.has, profile.threads);
  json.EndObject();

  if (profile.split != Split::kByThread) {
    json.Key("threadNodes").Null();
    return;
  }
  json.Key("threadNodes").BeginObject();
  WriteColumn(json, "thread", profile.nodes,
              [&](const Node& node) { return profile.groups[node.group].thread; });
  WriteColumn(json, "node", subject.path_of_node, std::identity());
  WriteCosts(json, profile.has, profile.nodes);
  json.EndObject();
}

}  // namespace

std::string ProfileSection(const Subject& subject, const Paths& paths) {
  return SectionElement("profile", [&](JsonWriter& json) {
    WriteSummary(subject.profile, json);
    WriteFunctions(subject.merged, json);
    WriteNodes(subject.merged, paths, json);
    WriteEdges(subject.merged, json);
    WriteThreads(subject, json);
  });
}

}  // namespace callspan::page
