// SPDX-License-Identifier: Apache-2.0
#include "tools/totals/scopes.h"

#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace callspan {
namespace {

constexpr char kGlobal[] = "(global)";

using Parts = std::vector<std::string>;

// The parts of the qualified name, up to that of the outermost function.
Parts NameParts(const Function& function) {
  if (function.is_span || !absl::StartsWith(function.symbol, "_Z")) return {function.name};
  Parts parts;
  for (const absl::string_view part : absl::StrSplit(function.name, "::")) {
    parts.emplace_back(part);
    const bool is_operator = absl::StartsWith(part, "operator") &&
                             !absl::ascii_isalnum(parts.back()[8]) && parts.back()[8] != '_';
    // In the signature, only a function's name is followed by parameters.
    const bool has_locals =
        absl::StartsWith(function.symbol, "_ZZ") &&
        (absl::StrContains(function.signature, parts.back() + "(") || part == "main");
    if (is_operator || has_locals) break;
  }
  return parts;
}

std::string Join(const Parts& parts, size_t count) {
  return count == 0
             ? kGlobal
             : absl::StrJoin(parts.begin(), parts.begin() + static_cast<ptrdiff_t>(count), "::");
}

bool IsSurelyMember(const Function& function, const Parts& parts) {
  const std::string& scope = parts[parts.size() - 2];
  return parts.back() == scope || parts.back() == "~" + scope ||
         absl::StartsWith(function.symbol, "_ZNK");
}

}  // namespace

std::string ScopeOf(const Function& function) {
  const Parts parts = NameParts(function);
  return Join(parts, parts.size() - 1);
}

std::vector<std::string> NamespacesOf(const std::vector<Function>& functions) {
  std::set<std::string> classes;
  for (const Function& function : functions) {
    const Parts parts = NameParts(function);
    if (parts.size() > 1 && IsSurelyMember(function, parts))
      classes.insert(Join(parts, parts.size() - 1));
  }
  std::vector<std::string> namespaces;
  for (const Function& function : functions) {
    const Parts parts = NameParts(function);
    const auto is_class = [&](size_t i) {
      return classes.contains(Join(parts, i + 1)) ||
             absl::StrContains(function.signature, parts[i] + "<") ||
             (i > 0 && absl::ascii_isupper(parts[i][0]));
    };
    size_t count = 0;
    while (count + 1 < parts.size() && !is_class(count)) ++count;
    namespaces.push_back(Join(parts, count));
  }
  return namespaces;
}

}  // namespace callspan
