// SPDX-License-Identifier: Apache-2.0
#include "tools/totals/scopes.h"

#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "runtime/select/select_hosted.h"

namespace callspan {
namespace {

using Scopes = std::vector<select::Scope>;

Scopes ScopesAround(const Function& function) {
  return function.is_span ? Scopes() : select::ScopesOf(function.symbol);
}

// The qualified name of the first `count` scopes.
std::string Join(const Scopes& scopes, size_t count) {
  if (count == 0) return "(global)";
  std::string name = scopes[0].name;
  for (size_t i = 1; i < count; ++i) absl::StrAppend(&name, "::", scopes[i].name);
  return name;
}

}  // namespace

std::string ScopeOf(const Function& function) {
  const Scopes scopes = ScopesAround(function);
  return Join(scopes, scopes.size());
}

std::vector<std::string> NamespacesOf(const std::vector<Function>& functions) {
  std::vector<Scopes> all;
  std::set<std::string> classes;
  for (const Function& function : functions) {
    const Scopes& scopes = all.emplace_back(ScopesAround(function));
    for (size_t i = 0; i < scopes.size(); ++i) {
      if (scopes[i].is_class) classes.insert(Join(scopes, i + 1));
    }
  }
  std::vector<std::string> namespaces;
  for (const Scopes& scopes : all) {
    const auto is_class = [&](size_t i) {
      return classes.contains(Join(scopes, i + 1)) ||
             (i > 0 && absl::ascii_isupper(scopes[i].name[0]));
    };
    size_t count = 0;
    while (count < scopes.size() && !is_class(count)) ++count;
    namespaces.push_back(Join(scopes, count));
  }
  return namespaces;
}

}  // namespace callspan
