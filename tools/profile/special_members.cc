// SPDX-License-Identifier: Apache-2.0
#include "tools/profile/special_members.h"

#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

namespace callspan {

bool IsConstructorOrDestructor(absl::string_view name) {
  const std::vector<absl::string_view> parts = absl::StrSplit(name, "::");
  return parts.size() > 1 &&
         (absl::StartsWith(parts.back(), "~") || parts.back() == parts[parts.size() - 2]);
}

}  // namespace callspan
