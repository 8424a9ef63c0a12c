// SPDX-License-Identifier: Apache-2.0
// The text and JSON of `callspan stacks`.
#ifndef CALLSPAN_TOOLS_REPORT_STACKS_REPORT_H_
#define CALLSPAN_TOOLS_REPORT_STACKS_REPORT_H_

#include <cstddef>
#include <string>

#include "tools/base/json_writer.h"
#include "tools/report/text_table.h"
#include "tools/stacks/stacks.h"

namespace callspan {

std::string DeadlockText(const Deadlock& deadlock, const TextStyle& style);

// In both, `limit` is the most frames of one thread.
std::string StacksText(const Stacks& stacks, size_t limit, const TextStyle& style);
void WriteStacks(const Stacks& stacks, size_t limit, JsonWriter& json);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_REPORT_STACKS_REPORT_H_
