// SPDX-License-Identifier: Apache-2.0
// Rows of costs on the screen, in the columns and with the marks of `report` and `tree`.
#ifndef CALLSPAN_TOOLS_TUI_COST_TABLE_H_
#define CALLSPAN_TOOLS_TUI_COST_TABLE_H_

#include <string>
#include <vector>

#include "tools/tui/screen.h"

namespace callspan::tui {

struct CostRow {
  const Costs* costs;
  std::string name;
  std::string indent = {};
  bool selected = false;
};

// The titles take the pane's first row. Names that match `search` stand out.
void DrawCostTable(const Pane& pane, const Profile& profile, SortKey sort,
                   const std::string& name_title, const std::vector<CostRow>& rows,
                   const std::string& search);

}  // namespace callspan::tui

#endif  // CALLSPAN_TOOLS_TUI_COST_TABLE_H_
