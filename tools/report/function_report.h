// SPDX-License-Identifier: Apache-2.0
// The `report` view.
#ifndef CALLSPAN_TOOLS_REPORT_FUNCTION_REPORT_H_
#define CALLSPAN_TOOLS_REPORT_FUNCTION_REPORT_H_

#include <cstddef>
#include <string>
#include <vector>

#include "tools/base/json_writer.h"
#include "tools/profile/profile.h"
#include "tools/report/text_table.h"
#include "tools/totals/report_rows.h"

namespace callspan {

std::string ReportText(const Profile& profile, const ReportOptions& options, const ReportRows& rows,
                       const TextStyle& style);
void WriteReport(const Profile& profile, const ReportOptions& options, const ReportRows& rows,
                 JsonWriter& json);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_REPORT_FUNCTION_REPORT_H_
