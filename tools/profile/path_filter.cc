// SPDX-License-Identifier: Apache-2.0
#include "tools/profile/path_filter.h"

#include "tools/base/status_macros.h"

namespace callspan {

absl::StatusOr<PathFilter> PathFilter::Create(const PathOptions& options) {
  PathFilter filter;
  ASSIGN_OR_RETURN(filter.include_, FunctionSelector::Create("--include", options.include));
  ASSIGN_OR_RETURN(filter.exclude_, FunctionSelector::Create("--exclude", options.exclude));
  ASSIGN_OR_RETURN(filter.exclude_subtree_,
                   FunctionSelector::Create("--exclude-subtree", options.exclude_subtree));
  ASSIGN_OR_RETURN(filter.roots_, FunctionSelector::Create("--roots", options.roots));
  filter.max_depth_ = options.depth;
  return filter;
}

void PathFilter::Classify(const std::vector<Function>& functions) {
  while (traits_.size() < functions.size()) {
    const Function& function = functions[traits_.size()];
    const bool is_root = roots_.Matches(function);
    const bool included =
        !include_.given() || include_.Matches(function) || is_root || function.is_span;
    uint8_t traits = exclude_.Matches(function) || !included ? kLeftOut : 0;
    if (roots_.given() && !is_root) traits |= kNotRoot;
    if (exclude_subtree_.Matches(function)) traits |= kHidesSubtree;
    traits_.push_back(traits);
  }
}

void PathFilter::WarnOfUnmatched(Warnings& warnings) const {
  for (const FunctionSelector* selector_list : {&include_, &exclude_, &exclude_subtree_, &roots_}) {
    for (const std::string& message : selector_list->Unmatched())
      warnings.Add(WarningCode::kUnmatchedSelector, message);
  }
}

}  // namespace callspan
