// SPDX-License-Identifier: Apache-2.0
#include "tools/profile/call_id.h"

#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace callspan {

std::string CallId::ToString() const {
  const std::string within_process = absl::StrCat(tree, ".", sequence, ".", ordinal);
  return process == 0 ? within_process : absl::StrCat(process, ".", within_process);
}

std::optional<CallId> CallId::Parse(absl::string_view text) {
  std::vector<absl::string_view> parts = absl::StrSplit(text, '.');
  if (parts.size() == 3) parts.insert(parts.begin(), "0");
  CallId id;
  if (parts.size() != 4 || !absl::SimpleAtoi(parts[0], &id.process) ||
      !absl::SimpleAtoi(parts[1], &id.tree) || !absl::SimpleAtoi(parts[2], &id.sequence) ||
      !absl::SimpleAtoi(parts[3], &id.ordinal)) {
    return std::nullopt;
  }
  return id;
}

}  // namespace callspan
