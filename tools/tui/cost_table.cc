// SPDX-License-Identifier: Apache-2.0
#include "tools/tui/cost_table.h"

#include <algorithm>

#include "absl/strings/str_split.h"
#include "tools/base/arithmetic.h"
#include "tools/report/cost_columns.h"
#include "tools/tui/list_cursor.h"

namespace callspan::tui {
namespace {

// Rows have an indent and a sign before the name, so the columns get less than the whole width.
constexpr size_t kWidthKeptForNames = 20;
constexpr size_t kLeastWidthOfUsualColumns = 110;
// That of "~1.00 ms".
constexpr size_t kFigureWidth = 8;

// Only the rows in view are laid out. Titles as wide as any cell keep the columns still in
// scrolling.
std::vector<Column> SteadyColumns(CostColumns& costs, const Profile& profile,
                                  const std::string& name_title) {
  std::vector<Column> columns = costs.Columns(name_title);
  const std::vector<std::string> widest = costs.Cells(profile.costs, 0, "");
  for (size_t i = 0; i + 1 < columns.size(); ++i) {
    std::string& title = columns[i].title;
    const size_t width =
        title == "%" ? sizeof("100.0%") - 1
                     : std::max(DisplayWidth(widest[i]) + 1, title == "calls" ? 0 : kFigureWidth);
    title.insert(0, Excess(width, title.size()), ' ');
  }
  return columns;
}

}  // namespace

void DrawCostTable(const Pane& pane, const Profile& profile, SortKey sort,
                   const std::string& name_title, const std::vector<CostRow>& rows,
                   const std::string& search) {
  CostColumns costs =
      pane.width() < kLeastWidthOfUsualColumns
          ? CostColumns::Brief(profile, sort)
          : CostColumns(profile, sort, {.width = pane.width() - kWidthKeptForNames});
  TextTable table(SteadyColumns(costs, profile, name_title));
  for (const CostRow& row : rows)
    table.AddRow(costs.Cells(*row.costs, 0, row.name), Emphasis::kNone, row.indent);
  const std::vector<std::string> lines =
      absl::StrSplit(table.Render({.width = pane.width()}), '\n');
  pane.Line(0, lines[0], Paint::kTitles);
  for (size_t i = 0; i < rows.size(); ++i) {
    const Paint usual = MatchesSearch(rows[i].name, search) ? Paint::kAlert : Paint::kPlain;
    pane.Line(i + 1, lines[i + 1], rows[i].selected ? Paint::kSelected : usual);
  }
}

}  // namespace callspan::tui
