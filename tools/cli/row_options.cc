// SPDX-License-Identifier: Apache-2.0
#include "tools/cli/row_options.h"

#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/profile/metric.h"
#include "tools/recording/file_index.h"

namespace callspan::cli {
namespace {

const auto kMinPercent =
    PercentOption({"min-percent", "PERCENT",
                   "List only rows with this share of the sorted figure in or under them"});

const auto kSort =
    ChoiceOption({"sort", "FIGURE", "The order of the rows (default: by CPU time)"}, kSortKeyNames);

}  // namespace

std::vector<Option> RowOptions(const std::string& function_help) {
  return {
      WithHelp(kFunctionOption, function_help),
      kSort,
      kMinPercent,
      kPerThreadOption,
      kCorrectOption,
  };
}

absl::StatusOr<ReportOptions> RowOptionsOf(const Arguments& arguments, const Profile& profile,
                                           const Output& output, bool by_self) {
  ReportOptions options = {.sort = arguments.Get(kSort).value_or(UsualSort(profile.has, by_self)),
                           .limit = output.limit};
  if (IsOfAllocations(options.sort)) RETURN_IF_ERROR(RequireAllocations(profile));
  if (!CanSortBy(profile.has, options.sort)) {
    return Error("this recording, made in ", ModeName(profile.mode),
                 " mode, has no figure for --sort=", NameIn(kSortKeyNames, options.sort),
                 ": sort by self or total");
  }
  options.min_share = arguments.Get(kMinPercent).value_or(0);
  ASSIGN_OR_RETURN(options.functions, SelectedFunctions(profile, arguments));
  return options;
}

}  // namespace callspan::cli
