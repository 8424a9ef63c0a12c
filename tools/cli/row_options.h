// SPDX-License-Identifier: Apache-2.0
// The options with which `report`, `tree` and `graph` choose and order their rows.
#ifndef CALLSPAN_TOOLS_CLI_ROW_OPTIONS_H_
#define CALLSPAN_TOOLS_CLI_ROW_OPTIONS_H_

#include "absl/status/statusor.h"
#include "tools/cli/command.h"
#include "tools/cli/view.h"
#include "tools/profile/profile.h"
#include "tools/totals/report_rows.h"

namespace callspan::cli {

extern const OptionOf<SortKey> kSortOption;

// --function with this help, --sort, --min-percent, --per-thread and --correct.
std::vector<Option> RowOptions(const std::string& function_help);

// Without --sort, the order is UsualSort(by_self).
absl::StatusOr<SortKey> SortKeyOf(const Arguments& arguments, const Profile& profile, bool by_self);
absl::StatusOr<ReportOptions> RowOptionsOf(const Arguments& arguments, const Profile& profile,
                                           const Output& output, bool by_self);

}  // namespace callspan::cli

#endif  // CALLSPAN_TOOLS_CLI_ROW_OPTIONS_H_
