// SPDX-License-Identifier: Apache-2.0
// The text and JSON of `show`.
#ifndef CALLSPAN_TOOLS_REPORT_SUBTREE_REPORT_H_
#define CALLSPAN_TOOLS_REPORT_SUBTREE_REPORT_H_

#include <string>

#include "tools/base/json_writer.h"
#include "tools/calls/call_subtree.h"
#include "tools/report/text_table.h"

namespace callspan {

std::string SubtreeText(const Profile& profile, const CallSubtree& subtree, const TextStyle& style);
// Adds fields to an object that is open.
void WriteSubtree(const Profile& profile, const CallSubtree& subtree, JsonWriter& json);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_REPORT_SUBTREE_REPORT_H_
