// SPDX-License-Identifier: Apache-2.0
#include "tools/page/marks.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "tools/report/cost_columns.h"

namespace callspan::page {

namespace {

// A narrow table has every kind of cell, and is quicker to format.
constexpr size_t kNarrowWidth = 80;

// The terminal explains this mark above its tables, and puts it on single columns.
constexpr char kAtLeastMeaning[] = "A lower bound: a call was still open, and may have taken more.";
constexpr std::pair<uint8_t, const char*> kBoundedColumns[] = {
    {kWallAtLeast, "wall"},
    {kWallAtLeast | kSelfAtLeast, "selfWall"},
    {kCpuAtLeast, "cpu"},
    {kCpuAtLeast | kSelfAtLeast, "selfCpu"}};

std::string KindOf(const std::string& title) {
  if (title == "calls" || title == "name") return title;
  return title.starts_with("self") ? "self" : "total";
}

}  // namespace

uint32_t Marks::BitOf(const Mark& mark) {
  const auto place = static_cast<size_t>(std::ranges::find(all_, mark) - all_.begin());
  if (place == all_.size()) all_.push_back(mark);
  return uint32_t{1} << place;
}

uint32_t Marks::Of(const Costs& costs, SortKey sort) {
  if (costs.empty() && costs.lower_bounds == 0) return 0;
  CostColumns columns(profile_, sort, {.width = kNarrowWidth});
  const std::vector<std::string> cells = columns.Cells(costs, 0, "");
  const std::string legend = columns.Legend();
  std::vector<Column>& titles = titles_[sort];
  if (titles.empty()) titles = columns.Columns("name");
  uint32_t bits = 0;
  for (const auto& [bounds, on] : kBoundedColumns) {
    if ((costs.lower_bounds & bounds) == bounds) bits |= BitOf({kAtLeastMark, kAtLeastMeaning, on});
  }
  for (const absl::string_view line : absl::StrSplit(legend, '\n', absl::SkipEmpty())) {
    const std::pair<std::string, std::string> words = absl::StrSplit(line, absl::MaxSplits(' ', 1));
    const auto& [sign, meaning] = words;

    for (size_t i = 0; i < cells.size(); ++i) {
      if (absl::StrContains(cells[i], sign))
        bits |= BitOf({sign, meaning, KindOf(titles[i].title)});
    }
  }
  return bits;
}

}  // namespace callspan::page
