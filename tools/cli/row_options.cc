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

}  // namespace

const OptionOf<SortKey> kSortOption =
    ChoiceOption({"sort", "FIGURE", "The order of the rows (default: by CPU time)"}, kSortKeyNames);

std::vector<Option> RowOptions(const std::string& function_help) {
  return {
      WithHelp(kFunctionOption, function_help),
      kSortOption,
      kMinPercent,
      kPerThreadOption,
      kCorrectOption,
  };
}

absl::StatusOr<SortKey> SortKeyOf(const Arguments& arguments, const Profile& profile,
                                  bool by_self) {
  const SortKey sort = arguments.Get(kSortOption).value_or(UsualSort(profile.has, by_self));
  if (IsOfAllocations(sort)) RETURN_IF_ERROR(RequireAllocations(profile));
  if (CanSortBy(profile.has, sort)) return sort;
  return Error("this recording, made in ", ModeName(profile.mode),
               " mode, has no figure for --sort=", NameIn(kSortKeyNames, sort),
               ": sort by self or total");
}

absl::StatusOr<ReportOptions> RowOptionsOf(const Arguments& arguments, const Profile& profile,
                                           const Output& output, bool by_self) {
  ReportOptions options = {.limit = output.limit};
  ASSIGN_OR_RETURN(options.sort, SortKeyOf(arguments, profile, by_self));
  options.min_share = arguments.Get(kMinPercent).value_or(0);
  ASSIGN_OR_RETURN(options.functions, SelectedFunctions(profile, arguments));
  return options;
}

}  // namespace callspan::cli
