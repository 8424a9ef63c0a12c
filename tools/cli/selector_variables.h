// SPDX-License-Identifier: Apache-2.0
// The variables that hold selectors, and the lists that they are parsed into.
#ifndef CALLSPAN_TOOLS_CLI_SELECTOR_VARIABLES_H_
#define CALLSPAN_TOOLS_CLI_SELECTOR_VARIABLES_H_

#include "runtime/format/variables.h"
#include "runtime/options/options.h"

namespace callspan::cli {

struct SelectorVariable {
  const char* option;
  format::Variable variable;
  select::SelectorList options::Options::* list;

  const format::VariableInfo& info() const { return format::InfoOf(variable); }
};

inline constexpr SelectorVariable kSelectorVariables[] = {
    {"include", format::Variable::kInclude, &options::Options::include},
    {"exclude", format::Variable::kExclude, &options::Options::exclude},
    {"exclude-subtree", format::Variable::kExcludeSubtree, &options::Options::exclude_subtree},
    {"roots", format::Variable::kRoots, &options::Options::roots}};

}  // namespace callspan::cli

#endif  // CALLSPAN_TOOLS_CLI_SELECTOR_VARIABLES_H_
