// SPDX-License-Identifier: Apache-2.0
// Statement probes. They are placed before optimisation, while the code still follows the source,
// as comments in assembly; those marks become probes afterwards. A line may get several probes, and
// its hits are the most that any of them counts.
#ifndef CALLSPAN_GCC_PLUGIN_LINE_PROBES_H_
#define CALLSPAN_GCC_PLUGIN_LINE_PROBES_H_

#include "gcc-plugin/function_filter.h"

namespace callspan::gcc {

// For the current function, before its blocks and handlers are lowered.
void AddLineMarks();

bool HasLineMarks(tree function);
bool IsLineMark(const gimple* statement);

void ExpandLineMark(gimple* mark, const SourceFunction& function);

}  // namespace callspan::gcc

#endif  // CALLSPAN_GCC_PLUGIN_LINE_PROBES_H_
