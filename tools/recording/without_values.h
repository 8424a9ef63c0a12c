// SPDX-License-Identifier: Apache-2.0
// Takes the arguments and results, which may be secrets, out of a timeline.
#ifndef CALLSPAN_TOOLS_RECORDING_WITHOUT_VALUES_H_
#define CALLSPAN_TOOLS_RECORDING_WITHOUT_VALUES_H_

#include <vector>

#include "tools/recording/timeline_events.h"

namespace callspan {

// The bytes of all other events. Whatever follows a malformed one is left out too.
std::vector<format::Unit> WithoutValues(Units units);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_WITHOUT_VALUES_H_
