// SPDX-License-Identifier: Apache-2.0
// A comparison for a terminal, for a pull request and for scripts. `limit` is the most rows.
#ifndef CALLSPAN_TOOLS_REPORT_DIFF_VIEW_H_
#define CALLSPAN_TOOLS_REPORT_DIFF_VIEW_H_

#include <cstddef>
#include <string>

#include "tools/base/json_writer.h"
#include "tools/diff/diff.h"
#include "tools/report/text_table.h"

namespace callspan {

std::string DiffText(const Diff& diff, size_t limit, const TextStyle& style);
std::string DiffMarkdown(const Diff& diff, size_t limit);
// The whole result, with its warnings.
void WriteDiff(const Diff& diff, size_t limit, JsonWriter& json);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_REPORT_DIFF_VIEW_H_
