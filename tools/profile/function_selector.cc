// SPDX-License-Identifier: Apache-2.0
#include "tools/profile/function_selector.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "runtime/select/select_hosted.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/base/text.h"

namespace callspan {

struct FunctionSelector::State {
  std::string option;
  select::Selectors selectors;
};

absl::StatusOr<FunctionSelector> FunctionSelector::Create(const std::string& option,
                                                          const std::string& selectors) {
  auto state = std::make_shared<State>();
  state->option = option;
  const std::string error = state->selectors.Parse(selectors);
  if (!error.empty()) return Error(option, ": ", error);
  FunctionSelector selector_list;
  if (state->selectors.is_set()) selector_list.state_ = std::move(state);
  return selector_list;
}

bool FunctionSelector::Matches(const Function& function) {
  return given() &&
         state_->selectors.Matches(function.symbol.empty() ? function.name : function.symbol,
                                   function.file, function.module);
}

std::vector<std::string> FunctionSelector::Unmatched() const {
  if (!given()) return {};
  std::vector<std::string> messages = state_->selectors.Unmatched();
  for (std::string& message : messages) {
    message =
        absl::StrCat(state_->option, ": '", message, "' matches no function in the recording");
  }
  return messages;
}

absl::StatusOr<std::vector<bool>> SelectFunctions(const std::vector<Function>& functions,
                                                  const std::string& option,
                                                  const std::string& selectors) {
  std::vector<bool> selected(functions.size());
  const absl::string_view typed = absl::StripAsciiWhitespace(selectors);
  const auto labelled = std::ranges::find_if(functions, [&](const Function& function) {
    return function.label == typed && function.label != function.name;
  });
  if (labelled != functions.end()) {
    selected[labelled - functions.begin()] = true;
    return selected;
  }
  ASSIGN_OR_RETURN(FunctionSelector selector_list, FunctionSelector::Create(option, selectors));
  for (size_t id = 0; id < functions.size(); ++id)
    selected[id] = selector_list.Matches(functions[id]);
  if (std::ranges::find(selected, true) != selected.end()) return selected;
  for (const Function& function : functions) {
    if (!function.name.ends_with(absl::StrCat("::", typed))) continue;
    return Error(option, ": '", selectors,
                 "' matches no function, since a name starts at its outermost scope: did you mean ",
                 Printable(function.name), "?");
  }
  return Error(option, ": '", selectors,
               "' matches no function in the recording. It may have "
               "been inlined or never called: `callspan report --limit=all` lists those that ran");
}

}  // namespace callspan
