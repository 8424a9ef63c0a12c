// SPDX-License-Identifier: Apache-2.0
// The selector file, text and JSON of `advise`.
#ifndef CALLSPAN_TOOLS_REPORT_ADVICE_REPORT_H_
#define CALLSPAN_TOOLS_REPORT_ADVICE_REPORT_H_

#include <string>

#include "tools/base/json_writer.h"
#include "tools/report/text_table.h"
#include "tools/totals/advice.h"

namespace callspan {

// The file's comments hold the prediction and the readable names.
std::string SelectorFileText(const Profile& profile, const Advice& advice);
// The summary to print once the selector file is at `path`.
std::string AdviceText(const Profile& profile, const Advice& advice, const std::string& path,
                       size_t limit, const TextStyle& style);
void WriteAdvice(const Profile& profile, const Advice& advice, size_t limit, JsonWriter& json);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_REPORT_ADVICE_REPORT_H_
