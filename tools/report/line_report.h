// SPDX-License-Identifier: Apache-2.0
// The views of `callspan lines`: the hottest lines, and annotated source.
#ifndef CALLSPAN_TOOLS_REPORT_LINE_REPORT_H_
#define CALLSPAN_TOOLS_REPORT_LINE_REPORT_H_

#include <string>
#include <vector>

#include "tools/base/json_writer.h"
#include "tools/profile/profile.h"
#include "tools/report/text_table.h"
#include "tools/symbols/source_files.h"
#include "tools/totals/line_rows.h"

namespace callspan {

struct LineOptions {
  LineChoice choice = {};
  SourceMap source_map = {};
  size_t limit = kNoLimit;  // Lines, or in annotated source functions.
};

// These warn of each source file that is missing or has changed.

std::string HottestLinesText(Profile& profile, const LineOptions& options, const TextStyle& style);
std::string AnnotatedSourceText(Profile& profile, const LineOptions& options,
                                const TextStyle& style);
void WriteLines(Profile& profile, const LineOptions& options, JsonWriter& json);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_REPORT_LINE_REPORT_H_
