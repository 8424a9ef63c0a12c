// SPDX-License-Identifier: Apache-2.0
// A merged file or a saved copy may lie beside the original. Of each process only the copy that
// goes furthest counts. What a process recorded before a drop or an exec is no copy of what came
// after.
#ifndef CALLSPAN_TOOLS_RECORDING_COPIES_H_
#define CALLSPAN_TOOLS_RECORDING_COPIES_H_

#include <string>
#include <vector>

#include "tools/recording/file_index.h"

namespace callspan {

// Keeps the order.
void KeepFurthestCopies(std::vector<ProcessIndex>& processes);

// Leaves out the files that hold no furthest copy, and keeps the order.
std::vector<std::string> WithoutCopies(const std::vector<std::string>& paths);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_COPIES_H_
