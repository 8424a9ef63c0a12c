// SPDX-License-Identifier: Apache-2.0
#include "tools/report/function_report.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "tools/base/units.h"
#include "tools/load/overhead.h"
#include "tools/report/cost_columns.h"
#include "tools/report/json_fields.h"

namespace callspan {
namespace {

// Above this slowdown the report says how to lower it.
constexpr double kSlowdownWorthAdvice = 1.2;
// A program is idle if it waits this many times longer than it runs.
constexpr uint64_t kIdleRatio = 100;

std::string CodeRowsText(const Profile& profile, const ReportOptions& options,
                         const Listing& listing, const TextStyle& style) {
  CostColumns costs(profile, options.sort, style);
  TextTable table(costs.Columns(NameIn(kGroupByNames, options.group_by)));
  const ReportRow* previous = nullptr;
  for (const ReportRow& row : listing.rows) {
    if (previous == nullptr || previous->group != row.group)
      AddGroupHeading(profile, row.group, table);
    previous = &row;
    table.AddRow(costs.Cells(row.costs, row.group, row.name));
  }
  return table.Render(style) + MoreRowsNote(listing.hidden, "row", style) + costs.Legend();
}

std::string GroupsText(const Profile& profile, const ReportOptions& options, const Listing& listing,
                       const TextStyle& style) {
  const Figures& has = profile.has;
  std::vector<Column> columns = {{NameIn(kGroupByNames, options.group_by), Align::kLeft}};
  if (has.calls) columns.push_back({"calls"});
  if (has.wall) columns.push_back({"time"});
  if (has.cpu) columns.push_back({"cpu"});
  if (has.wall && has.cpu) columns.insert(columns.end(), {{"blocked"}, {"preempted"}});
  if (has.allocations) columns.insert(columns.end(), {{"allocs"}, {"bytes"}});
  TextTable table(std::move(columns));
  for (const ReportRow& row : listing.rows) {
    std::vector<std::string> cells = {row.name};
    if (has.calls) cells.push_back(FormatCount(row.costs.calls));
    if (has.wall) cells.push_back(FormatDuration(row.costs.total.wall_ns));
    if (has.cpu) cells.push_back(FormatDuration(row.costs.total.cpu_ns));
    if (has.wall && has.cpu) {
      cells.push_back(FormatDuration(row.costs.total.blocked_ns()));
      cells.push_back(FormatDuration(row.costs.total.preempted_ns));
    }
    if (has.allocations) {
      cells.push_back(FormatCount(row.costs.total.allocations));
      cells.push_back(FormatBytes(row.costs.total.allocated_bytes));
    }
    table.AddRow(std::move(cells));
  }
  return table.Render(style) + MoreRowsNote(listing.hidden, "row", style);
}

std::string ImbalanceText(const Profile& profile, const ReportOptions& options,
                          const Listing& listing, const TextStyle& style) {
  const SortKey key = options.sort == SortKey::kName ? SortKey::kSelf : options.sort;
  const std::string figure = NameIn(kSortKeyNames, key);
  const bool is_count = key == SortKey::kCalls || key == SortKey::kSamples ||
                        key == SortKey::kSelfSamples || IsOfAllocations(key) || !profile.has.time();
  const auto format = [&](uint64_t value) {
    if (IsBytes(key)) return FormatBytes(value);
    return is_count ? FormatCount(value) : FormatDuration(value);
  };
  TextTable table({{"min " + figure},
                   {"mean"},
                   {"max"},
                   {"max/mean"},
                   {"max in", Align::kLeft},
                   {"function", Align::kLeft}});
  for (const ReportRow& row : listing.rows) {
    const Spread& spread = row.spreads[static_cast<size_t>(key)];
    const double ratio = static_cast<double>(spread.max) / static_cast<double>(spread.mean);
    table.AddRow({format(spread.min), format(spread.mean), format(spread.max),
                  spread.mean == 0 ? "-" : absl::StrFormat("%.2fx", ratio),
                  profile.groups[spread.max_group].name, row.name});
  }
  return table.Render(style) + MoreRowsNote(listing.hidden, "function", style);
}

std::string SlowdownNote(const Profile& profile) {
  const std::optional<double> slowdown = EstimatedSlowdown(profile);
  if (!slowdown) return "";
  // In so little, the start of the recording outweighs the program.
  constexpr uint64_t kShortestRatioNs = 200'000;
  if (profile.costs.total.cpu_ns < kShortestRatioNs && !profile.corrected) {
    return "Estimated slowdown from the probes: none that matters in so short a run.\n";
  }
  const std::string note = "Estimated slowdown from the probes: " + SlowdownText(profile);
  if (profile.corrected) return note + ", taken out of these times.\n";
  if (*slowdown < kSlowdownWorthAdvice) return note + ".\n";
  // An idle server's ratio is that of its few wake-ups, and would alarm for nothing.
  const Amount& all = profile.costs.total;
  if (profile.has.cpu && all.cpu_ns < std::min(all.blocked_ns(), profile.end_ns) / kIdleRatio)
    return note + " of the CPU time, in a program that was nearly idle.\n";
  if (std::ranges::any_of(profile.processes, &Process::uses_function_hooks)) {
    return note +
           ", with the hooks of -finstrument-functions.\n"
           "callspan's plugin costs far less: build callspan with your compiler's plugin headers\n"
           "(Debian: gcc-N-plugin-dev), and the program with --callspan-frontend=pass.\n";
  }
  return note + ". --correct takes it out of the times;\n" +
         (profile.mode == format::Mode::kAuto || profile.mode == format::Mode::kLines
              ? "`callspan advise` says how to lower it.\n"
              : "to lower it, record with --mode=auto or --budget=10%, or see `callspan "
                "advise`.\n");
}

// An order by CPU time would hide that a program is slow because it waits.
std::string BlockedNote(const Profile& profile, SortKey sort, const TextStyle& style) {
  if (TotalKeyOf(sort) != SortKey::kCpu || !CanSortBy(profile.has, SortKey::kBlocked)) return "";
  const Amount& all = profile.costs.total;
  if (all.blocked_ns() <= all.cpu_ns) return "";
  return style.Dim("Threads were blocked for " + FormatDuration(all.blocked_ns()) +
                   " in all: --sort=self-blocked shows where.") +
         "\n";
}

void WriteSpreads(const Figures& has, const std::vector<Spread>& spreads, JsonWriter& json) {
  const auto write = [&](bool known, const char* name, SortKey key) {
    const Spread& spread = spreads[static_cast<size_t>(key)];
    if (!known) {
      json.Key(name).Null();
      return;
    }
    json.Key(name).BeginObject().Field("min", spread.min).Field("mean", spread.mean);
    json.Field("max", spread.max).EndObject();
  };
  json.Key("spread").BeginObject();
  write(has.calls, "calls", SortKey::kCalls);
  write(has.wall, "wall_ns", SortKey::kTotal);
  write(has.wall, "self_wall_ns", SortKey::kSelf);
  write(has.cpu, "cpu_ns", SortKey::kCpu);
  write(has.cpu, "self_cpu_ns", SortKey::kSelfCpu);
  write(has.allocations, "allocations", SortKey::kAllocations);
  write(has.allocations, "self_allocations", SortKey::kSelfAllocations);
  write(has.allocations, "allocated_bytes", SortKey::kAllocatedBytes);
  write(has.allocations, "self_allocated_bytes", SortKey::kSelfAllocatedBytes);
  json.EndObject();
}

void WriteRows(const Profile& profile, const char* key, const Listing& listing, bool with_imbalance,
               JsonWriter& json) {
  json.Key(key).BeginArray();
  for (const ReportRow& row : listing.rows) {
    json.BeginObject();
    if (row.function == kNoFunction) {
      json.Key("function_id").Null().Field("name", row.name);
    } else {
      WriteFunction(profile, row.function, json);
    }
    WriteCosts(profile.has, row.costs, json);
    json.Field("mostly_overhead", IsMostlyOverhead(profile, row.costs.self));
    json.Field("too_short_to_time", IsTooShortToTime(profile, row.costs));
    if (with_imbalance) {
      WriteSpreads(profile.has, row.spreads, json);
    } else {
      WriteGroup(profile, row.group, json);
    }
    json.EndObject();
  }
  json.EndArray();
}

}  // namespace

std::string ReportText(const Profile& profile, const ReportOptions& options, const ReportRows& rows,
                       const TextStyle& style) {
  const std::string headline = Headline(profile, style) + "\n";
  if (profile.nodes.empty()) return headline + NothingToShow(profile);
  if (!ComparesGroups(options.group_by))
    return headline + CodeRowsText(profile, options, rows.code, style) +
           BlockedNote(profile, options.sort, style) + SlowdownNote(profile);
  return headline + GroupsText(profile, options, rows.groups, style) + "\n" +
         ImbalanceText(profile, options, rows.code, style);
}

void WriteReport(const Profile& profile, const ReportOptions& options, const ReportRows& rows,
                 JsonWriter& json) {
  json.Field("group_by", NameIn(kGroupByNames, options.group_by));
  json.Field("duration_ns", profile.end_ns).Field("corrected", profile.corrected);
  WriteSlowdown(profile, json);
  if (ComparesGroups(options.group_by)) {
    WriteRows(profile, "groups", rows.groups, false, json);
    WriteRows(profile, "functions", rows.code, true, json);
  } else {
    WriteRows(profile, options.group_by == GroupBy::kFunction ? "functions" : "groups", rows.code,
              false, json);
  }
}

}  // namespace callspan
