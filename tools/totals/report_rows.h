// SPDX-License-Identifier: Apache-2.0
// The rows of `report`: costs by function, or by what functions have in common.
#ifndef CALLSPAN_TOOLS_TOTALS_REPORT_ROWS_H_
#define CALLSPAN_TOOLS_TOTALS_REPORT_ROWS_H_

#include <cstdint>
#include <string>
#include <vector>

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
  kSelfSamples,
  kSamples,
  kOverhead,
  kPerCall,
  kName,
};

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
  std::vector<Spread> spreads = {};  // By SortKey; only from ImbalanceRows.
};

// `by` is kModule or before. Rows are ordered by group.
std::vector<ReportRow> CodeRows(const Profile& profile, GroupBy by);
// One row for each group of the profile.
std::vector<ReportRow> GroupRows(const Profile& profile);
// One row for each function, summed over the groups.
std::vector<ReportRow> ImbalanceRows(const Profile& profile);

// Whether the time in or under `part` is at least this share of that of `whole`.
bool HasShare(const Figures& has, const Costs& part, const Costs& whole, double share);

// Whether the profile has the figure.
bool CanSortBy(const Figures& has, SortKey key);
// Zero for kName.
uint64_t SortValue(const Figures& has, const Costs& costs, SortKey key);
// Largest first, or by name; `keep_groups` sorts within each group.
void SortRows(const Figures& has, SortKey key, bool keep_groups, std::vector<ReportRow>& rows);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_TOTALS_REPORT_ROWS_H_
