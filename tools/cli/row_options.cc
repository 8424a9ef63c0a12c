// SPDX-License-Identifier: Apache-2.0
#include "tools/cli/row_options.h"

#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/recording/file_index.h"

namespace callspan::cli {
namespace {

Option SortOption() { return {"sort", "FIGURE", "The order of the rows", SortKeyNames()}; }

}  // namespace

std::vector<Option> RowOptions(const std::string& function_help) {
  return {
      {"function", "SELECTORS", function_help, {}, 'f'},
      SortOption(),
      {"min-percent", "PERCENT", "List only rows with this share of the time in or under them"},
      PerThreadOption(),
      CorrectOption(),
  };
}

absl::StatusOr<ReportOptions> RowOptionsOf(const Arguments& arguments, const Profile& profile,
                                           const Output& output, SortKey usual_sort) {
  ReportOptions options = {.sort = usual_sort, .limit = output.limit};
  if (arguments.Has("sort")) options.sort = static_cast<SortKey>(arguments.GetChoice(SortOption()));
  if (!CanSortBy(profile.has, options.sort)) {
    return Error("this recording, made in ", ModeName(profile.mode),
                 " mode, has no figure for --sort=", *arguments.Get("sort"),
                 ": sort by self or total");
  }
  ASSIGN_OR_RETURN(options.min_share, arguments.GetPercent("min-percent", 0));
  ASSIGN_OR_RETURN(options.functions, SelectedFunctions(profile, arguments));
  return options;
}

}  // namespace callspan::cli
