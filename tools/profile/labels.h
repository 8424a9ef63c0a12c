// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TOOLS_PROFILE_LABELS_H_
#define CALLSPAN_TOOLS_PROFILE_LABELS_H_

#include <string>
#include <vector>

#include "tools/profile/function.h"

namespace callspan {

// Sets each label to the name, with as little added as tells it from the others: parameters, a
// file, a module, or else a number. The label of an OpenMP region always says that it is one.
void AssignLabels(std::vector<Function>& functions);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROFILE_LABELS_H_
