// SPDX-License-Identifier: Apache-2.0
// The arrows that join the parts of tasks on the page's timeline.
#ifndef CALLSPAN_TOOLS_PAGE_ARROWS_H_
#define CALLSPAN_TOOLS_PAGE_ARROWS_H_

#include <vector>

#include "tools/base/json_writer.h"
#include "tools/calls/call_list.h"
#include "tools/stream/tasks.h"

namespace callspan::page {

// For the first of the sessions, as far as a limit on the arrows allows.
void WriteArrows(const Tasks& tasks, const std::vector<Call>& sessions, JsonWriter& json);

}  // namespace callspan::page

#endif  // CALLSPAN_TOOLS_PAGE_ARROWS_H_
