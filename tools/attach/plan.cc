// SPDX-License-Identifier: Apache-2.0
#include "tools/attach/plan.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "tools/base/units.h"

namespace callspan::attach {

std::string Plan::LengthText() const {
  if (starts_paused) return "from `callspan control PID start` until Ctrl-C";
  return (start_delay_ns != 0 ? "after " + FormatDuration(start_delay_ns) + ", " : "") +
         (duration_ns != 0 ? "for " + FormatDuration(duration_ns) : "until Ctrl-C");
}

uint64_t Plan::EndNs(uint64_t begin_ns) const {
  constexpr uint64_t kLongestNs = UINT64_MAX / 4;
  if (duration_ns == 0 || starts_paused) return UINT64_MAX;
  return begin_ns + std::min(start_delay_ns, kLongestNs) + std::min(duration_ns, kLongestNs);
}

std::vector<ExportedVariable> ExportedVariables() {
  std::vector<ExportedVariable> variables;
  for (const format::VariableInfo& info : format::kVariables) {
    const char* text = std::getenv(info.name);
    const std::string value(absl::StripAsciiWhitespace(text != nullptr ? text : ""));
    if (!value.empty()) variables.push_back({info, value});
  }
  return variables;
}

}  // namespace callspan::attach
