// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TOOLS_EXPORT_JSON_TEXT_H_
#define CALLSPAN_TOOLS_EXPORT_JSON_TEXT_H_

#include <string>

#include "absl/strings/string_view.h"

namespace callspan::exports {

// The most that JsonString makes of one byte: \u0001.
inline constexpr size_t kMaxJsonBytesPerByte = 6;

// Any bytes as a JSON string, with its quotes. Timelines quote each name once and then copy it,
// which is several times as fast as a JsonWriter.
std::string JsonString(absl::string_view text);

}  // namespace callspan::exports

#endif  // CALLSPAN_TOOLS_EXPORT_JSON_TEXT_H_
