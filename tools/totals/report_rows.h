// SPDX-License-Identifier: Apache-2.0
// The rows of `report`: costs by function, or by what functions have in common.
#ifndef CALLSPAN_TOOLS_TOTALS_REPORT_ROWS_H_
#define CALLSPAN_TOOLS_TOTALS_REPORT_ROWS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "tools/profile/named.h"
#include "tools/profile/profile.h"

namespace callspan {

enum class GroupBy { kFunction, kNamespace, kClass, kFile, kModule, kThread, kProcess, kRank };

enum class SortKey {
  kSelf,
  kTotal,
  kCalls,
  kSelfCpu,
  kCpu,
  kSelfWait,
  kWait,
  kSelfBlocked,
  kBlocked,
  kSelfPreempted,
  kPreempted,
  kSelfSamples,
  kSamples,
  kOverhead,
  kPerCall,
  kSelfAllocations,
  kAllocations,
  kSelfAllocatedBytes,
  kAllocatedBytes,
  kName,
};

inline constexpr Named<GroupBy> kGroupByNames[] = {
    {"function", GroupBy::kFunction}, {"namespace", GroupBy::kNamespace},
    {"class", GroupBy::kClass},       {"file", GroupBy::kFile},
    {"module", GroupBy::kModule},     {"thread", GroupBy::kThread},
    {"process", GroupBy::kProcess},   {"rank", GroupBy::kRank},
};

inline constexpr Named<SortKey> kSortKeyNames[] = {
    {"self", SortKey::kSelf},
    {"total", SortKey::kTotal},
    {"calls", SortKey::kCalls},
    {"self-cpu", SortKey::kSelfCpu},
    {"cpu", SortKey::kCpu},
    {"self-wait", SortKey::kSelfWait},
    {"wait", SortKey::kWait},
    {"self-blocked", SortKey::kSelfBlocked},
    {"blocked", SortKey::kBlocked},
    {"self-preempted", SortKey::kSelfPreempted},
    {"preempted", SortKey::kPreempted},
    {"self-samples", SortKey::kSelfSamples},
    {"samples", SortKey::kSamples},
    {"overhead", SortKey::kOverhead},
    {"per-call", SortKey::kPerCall},
    {"self-allocations", SortKey::kSelfAllocations},
    {"allocations", SortKey::kAllocations},
    {"self-allocated-bytes", SortKey::kSelfAllocatedBytes},
    {"allocated-bytes", SortKey::kAllocatedBytes},
    {"name", SortKey::kName},
};

inline bool IsOfAllocations(SortKey key) {
  return key >= SortKey::kSelfAllocations && key <= SortKey::kAllocatedBytes;
}
inline bool IsBytes(SortKey key) {
  return key == SortKey::kSelfAllocatedBytes || key == SortKey::kAllocatedBytes;
}

// The split that a profile needs for these rows; Split::kNone for rows of code.
Split SplitFor(GroupBy by);
inline bool ComparesGroups(GroupBy by) { return SplitFor(by) != Split::kNone; }

// How one figure varies over the threads, processes or ranks. One that lacks the function has zero.
struct Spread {
  uint64_t min = 0;
  uint64_t mean = 0;
  uint64_t max = 0;
  uint32_t max_group = 0;
};

struct ReportRow {
  uint32_t group = 0;
  FunctionId function = kNoFunction;  // Unless the row is a sum of several.
  std::string name;
  Costs costs;
  std::vector<Spread> spreads = {};  // By SortKey; only where groups are compared.
};

struct ReportOptions {
  // Where groups are compared, the profile must have the split that SplitFor gives.
  GroupBy group_by = GroupBy::kFunction;
  SortKey sort = SortKey::kSelf;
  std::vector<bool> functions = {};  // The ones to list; empty for all.
  double min_share = 0;              // See HasShare.
  size_t limit = SIZE_MAX;           // For each group.
};

struct Listing {
  std::vector<ReportRow> rows;
  size_t hidden = 0;  // By the limit.
};

struct ReportRows {
  // Code, by group. Where groups are compared: each function summed over them, with its spreads.
  Listing code;
  Listing groups;  // Only where groups are compared: one row for each.
};

ReportRows ChooseReportRows(const Profile& profile, const ReportOptions& options);

// Whether what is in or under `part` is at least this share of `whole`, in the figure of `sort`.
// For calls, which do not add up along a path, it goes by time.
bool HasShare(const Figures& has, SortKey sort, const Costs& part, const Costs& whole,
              double share);

// CPU time if the profile has it: by wall time, threads that only wait would come first.
SortKey UsualSort(const Figures& has, bool by_self);
// For a figure of the function alone, the same figure in or under it; else `key` itself.
SortKey TotalKeyOf(SortKey key);
// The other way round.
SortKey SelfKeyOf(SortKey key);
// The figure as a share of all of it in `whole`. For kPerCall and kName, that of total time.
double ShareOf(const Figures& has, SortKey key, const Costs& part, const Costs& whole);

// Whether the profile has the figure.
bool CanSortBy(const Figures& has, SortKey key);
// Zero for kName.
uint64_t SortValue(const Figures& has, const Costs& costs, SortKey key);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_TOTALS_REPORT_ROWS_H_
