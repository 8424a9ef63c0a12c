// SPDX-License-Identifier: Apache-2.0
// A list of selectors, matched against the functions of a profile.
#ifndef CALLSPAN_TOOLS_PROFILE_FUNCTION_SELECTOR_H_
#define CALLSPAN_TOOLS_PROFILE_FUNCTION_SELECTOR_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/profile/function.h"

namespace callspan {

// Remembers which of its selectors have matched.
class FunctionSelector {
 public:
  // Has no selectors, and matches nothing.
  FunctionSelector() = default;
  // `option` is for messages, such as "--include".
  static absl::StatusOr<FunctionSelector> Create(const std::string& option,
                                                 const std::string& selectors);

  bool given() const { return state_ != nullptr; }
  bool Matches(const Function& function);
  // A message for each selector that has not matched so far.
  std::vector<std::string> Unmatched() const;

 private:
  struct State;

  std::shared_ptr<State> state_;
};

// For each function, whether `selectors` match it or give its label. It is an error if none does.
absl::StatusOr<std::vector<bool>> SelectFunctions(const std::vector<Function>& functions,
                                                  const std::string& option,
                                                  const std::string& selectors);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROFILE_FUNCTION_SELECTOR_H_
