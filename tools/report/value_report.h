// SPDX-License-Identifier: Apache-2.0
// The JSON of arguments and results. Their text is CallValues::Text.
#ifndef CALLSPAN_TOOLS_REPORT_VALUE_REPORT_H_
#define CALLSPAN_TOOLS_REPORT_VALUE_REPORT_H_

#include "tools/base/json_writer.h"
#include "tools/stream/call_values.h"

namespace callspan {

// `value` and `note`.
void WriteCallValue(const CallValue& value, JsonWriter& json);

// `arguments`, `result` and `result_note`.
void WriteCallValues(const CallValues& values, JsonWriter& json);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_REPORT_VALUE_REPORT_H_
