// SPDX-License-Identifier: Apache-2.0
// Which functions get probes, by the selectors that a build gives.
#ifndef CALLSPAN_PLUGIN_POLICY_BUILD_SELECTION_H_
#define CALLSPAN_PLUGIN_POLICY_BUILD_SELECTION_H_

#include <string>
#include <string_view>
#include <vector>

#include "runtime/select/select_hosted.h"

namespace callspan::policy {

// One of a plugin's options, as it is spelt, with a value for each time that it was given.
struct SelectorOption {
  std::string name;
  std::vector<std::string> values = {};
};

// A function that is named is also kept from being inlined, since it then has no values.
enum class ValuesWanted { kNo, kByStar, kByName };

class BuildSelection {
 public:
  // An option that was not given is read from its CALLSPAN_BUILD_ variable.
  BuildSelection(const SelectorOption& include, const SelectorOption& exclude,
                 const SelectorOption& lines, const SelectorOption& values);

  // For the plugin to report.
  const std::vector<std::string>& errors() const { return errors_; }
  // The paths of the @FILEs that were read.
  std::vector<std::string> Files() const;

  bool Selects(std::string_view symbol, std::string_view file);
  bool WantsLines(std::string_view symbol, std::string_view file);
  ValuesWanted WantsValues(std::string_view symbol, std::string_view file);
  bool wants_all_values() const { return values_.has_star; }

 private:
  struct Setting {
    // By a selector other than a lone `*`.
    bool Names(std::string_view symbol, std::string_view file);

    select::Selectors selectors;
    bool has_star = false;
  };

  Setting Read(const SelectorOption& option, const char* variable);

  std::vector<std::string> errors_;
  Setting include_;
  Setting exclude_;
  Setting lines_;
  Setting values_;
};

// Whether the symbol is of a thunk or an initialiser, which no attribute in the source can reach.
bool HasNoDeclaration(std::string_view symbol);

}  // namespace callspan::policy

#endif  // CALLSPAN_PLUGIN_POLICY_BUILD_SELECTION_H_
