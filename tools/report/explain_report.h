// SPDX-License-Identifier: Apache-2.0
// The text and JSON of `explain`.
#ifndef CALLSPAN_TOOLS_REPORT_EXPLAIN_REPORT_H_
#define CALLSPAN_TOOLS_REPORT_EXPLAIN_REPORT_H_

#include <string>

#include "tools/base/json_writer.h"
#include "tools/calls/explain.h"
#include "tools/report/text_table.h"

namespace callspan {

// With `brief`, causes too small to matter and most other threads are only counted.
std::string ExplanationText(const Profile& profile, const Explanation& explanation, bool brief,
                            const TextStyle& style);
// Adds fields to an object that is open.
void WriteExplanation(const Profile& profile, const Explanation& explanation, JsonWriter& json);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_REPORT_EXPLAIN_REPORT_H_
