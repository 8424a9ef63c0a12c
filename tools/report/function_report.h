// SPDX-License-Identifier: Apache-2.0
// The `report` view.
#ifndef CALLSPAN_TOOLS_REPORT_FUNCTION_REPORT_H_
#define CALLSPAN_TOOLS_REPORT_FUNCTION_REPORT_H_

#include <cstddef>
#include <string>
#include <vector>

#include "tools/base/json_writer.h"
#include "tools/profile/profile.h"
#include "tools/report/text_table.h"
#include "tools/totals/report_rows.h"

namespace callspan {

// In the order of GroupBy and of SortKey.
const std::vector<std::string>& GroupByNames();
const std::vector<std::string>& SortKeyNames();

struct ReportOptions {
  // From kThread on, the profile must be split in the same way.
  GroupBy group_by = GroupBy::kFunction;
  SortKey sort = SortKey::kSelf;
  std::vector<bool> functions = {};  // The ones to list; empty for all.
  double min_share = 0;              // Of the time, in or under.
  size_t limit = kNoLimit;           // For each group.
};

struct Listing {
  std::vector<ReportRow> rows;
  size_t hidden = 0;  // By the limit.
};

// Sorts and cuts the rows; with `per_group`, those of each group by themselves.
Listing ListRows(const Profile& profile, const ReportOptions& options, std::vector<ReportRow> rows,
                 bool per_group);

std::string ReportText(const Profile& profile, const ReportOptions& options,
                       const TextStyle& style);
void WriteReport(const Profile& profile, const ReportOptions& options, JsonWriter& json);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_REPORT_FUNCTION_REPORT_H_
