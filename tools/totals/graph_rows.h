// SPDX-License-Identifier: Apache-2.0
// The rows of `graph`: the functions that `report` would list, each with its callers and callees.
#ifndef CALLSPAN_TOOLS_TOTALS_GRAPH_ROWS_H_
#define CALLSPAN_TOOLS_TOTALS_GRAPH_ROWS_H_

#include <cstddef>
#include <vector>

#include "tools/profile/profile.h"
#include "tools/totals/report_rows.h"

namespace callspan {

struct Neighbor {
  FunctionId function;
  Costs costs;  // Of the calls between the two.
};

struct GraphRow : ReportRow {
  std::vector<Neighbor> callers = {};
  std::vector<Neighbor> callees = {};
};

struct GraphRows {
  std::vector<GraphRow> rows;  // By group. Neighbors are sorted by the same figure as the rows.
  size_t hidden = 0;           // By the limit.
};

// The rows are functions, whatever `options.group_by` is.
GraphRows ChooseGraphRows(const Profile& profile, ReportOptions options);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_TOTALS_GRAPH_ROWS_H_
