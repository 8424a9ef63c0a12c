// SPDX-License-Identifier: Apache-2.0
#include "tools/diff/diff.h"

#include <algorithm>
#include <optional>

namespace callspan {

void Diff::AddDoubt(WarningCode code, const std::string& summary, const std::string& message) {
  if (std::ranges::count(doubts, summary) == 0) doubts.push_back(summary);
  warnings.Add(code, message);
}

std::optional<double> TotalChange(const DiffRow& row, Metric metric) {
  if (!row.present[kBase] || !row.present[kNew]) return std::nullopt;
  const auto base = static_cast<double>(TotalOf(row.costs[kBase], metric));
  const auto now = static_cast<double>(TotalOf(row.costs[kNew], metric));
  if (base == now) return 0;
  return base == 0 ? std::nullopt : std::optional((now - base) / base);
}

std::optional<double> PerCallChange(const DiffRow& row, Metric metric) {
  const std::optional<double> total = TotalChange(row, metric);
  if (!total || row.costs[kBase].calls == 0 || row.costs[kNew].calls == 0) return std::nullopt;
  return (1 + *total) / (1 + *TotalChange(row, Metric::kCalls)) - 1;
}

}  // namespace callspan
