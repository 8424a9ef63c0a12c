// SPDX-License-Identifier: Apache-2.0
// The classes and namespaces that functions are in, as far as their names tell.
#ifndef CALLSPAN_TOOLS_TOTALS_SCOPES_H_
#define CALLSPAN_TOOLS_TOTALS_SCOPES_H_

#include <string>
#include <vector>

#include "tools/profile/function.h"

namespace callspan {

// The class of a member, else the namespace: "db::Table" for db::Table::get. A lambda or local
// class belongs to the scope of its function.
std::string ScopeOf(const Function& function);

// For each function, its scope without the classes. A symbol does not say which parts are classes,
// so these are taken as such: a scope with a constructor, a destructor, a const member or template
// arguments, and one whose name starts with a capital letter inside another scope.
std::vector<std::string> NamespacesOf(const std::vector<Function>& functions);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_TOTALS_SCOPES_H_
