// SPDX-License-Identifier: Apache-2.0
#include "tools/totals/line_rows.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace callspan {

std::vector<LineCost> ChooseLineRows(const Profile& profile, uint32_t group,
                                     const LineChoice& choice) {
  std::vector<LineCost> rows =
      profile.split == Split::kByThread
          ? ThreadLineCosts(profile, profile.groups[group].thread, choice.call_sites)
          : LineCosts(profile, choice.call_sites);
  std::erase_if(rows, [&](const LineCost& row) {
    if (!choice.functions.empty()) {
      return row.function == kNoFunction || !choice.functions[row.function];
    }
    const bool has_hits = row.costs.calls != 0 && !choice.call_sites;
    return !has_hits && profile.has.TimeNs(row.costs.self) == 0;
  });
  return rows;
}

std::vector<FunctionLines> ChooseFunctionLines(const Profile& profile, uint32_t group,
                                               const LineChoice& choice) {
  std::vector<FunctionLines> listings;
  std::map<std::pair<FunctionId, std::string>, size_t> positions;
  for (const LineCost& row : ChooseLineRows(profile, group, choice)) {
    const auto [position, added] = positions.try_emplace({row.function, row.file}, listings.size());
    if (added) listings.push_back({group, row.function, row.file});
    FunctionLines& listing = listings[position->second];
    listing.lines[row.line] = row.costs;
    listing.time_ns += profile.has.TimeNs(row.costs.total);
  }
  std::ranges::stable_sort(listings, std::greater(), &FunctionLines::time_ns);
  return listings;
}

}  // namespace callspan
