// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TOOLS_ANALYSIS_LABELS_H_
#define CALLSPAN_TOOLS_ANALYSIS_LABELS_H_

#include <string>
#include <vector>

#include "tools/analysis/function.h"

namespace callspan {

// Sets each label to the name, with as little added as tells it from the others: parameters, a
// file, a module, or else a number.
void AssignLabels(std::vector<Function>& functions);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_ANALYSIS_LABELS_H_
