// SPDX-License-Identifier: Apache-2.0
// The choice of the figure that rows are ordered by.
#ifndef CALLSPAN_TOOLS_TUI_SORTING_H_
#define CALLSPAN_TOOLS_TUI_SORTING_H_

#include <string>

#include "tools/tui/screen.h"

namespace callspan::tui {

// With `totals_only`, for screens of paths, it leaves out the figures of functions alone.
Menu FigureMenu(Context& context, bool totals_only);

// Goes on to the next kind of figure, such as from CPU time to wall time, and says so.
void NextMetric(Context& context);

// The total form of the order; or the usual order, if the figure does not add up along a path.
SortKey AdditiveKey(const Context& context);
// "CPU time", "blocked time", "calls".
std::string MetricWords(const Figures& has, SortKey total_key);

}  // namespace callspan::tui

#endif  // CALLSPAN_TOOLS_TUI_SORTING_H_
