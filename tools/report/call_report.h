// SPDX-License-Identifier: Apache-2.0
// The text and JSON of `sessions` and `calls`, and what all views of single calls share.
#ifndef CALLSPAN_TOOLS_REPORT_CALL_REPORT_H_
#define CALLSPAN_TOOLS_REPORT_CALL_REPORT_H_

#include <string>
#include <vector>

#include "tools/base/json_writer.h"
#include "tools/calls/call_list.h"
#include "tools/report/text_table.h"

namespace callspan {

// `noun` is "session" or "call"; its plural is the key of the list. `limit` is for the functions.
// There is a list for each thread if the profile is split by thread, and else one. `inputs` are
// the recordings as they were typed, for the next command.
std::string CallListText(const Profile& profile, const std::vector<CallList>& lists,
                         const std::string& noun, const std::string& inputs, size_t limit,
                         const TextStyle& style);
void WriteCallList(const Profile& profile, const std::vector<CallList>& lists,
                   const std::string& noun, JsonWriter& json);

// The two tables of one list. The second has a line of titles, and then one for each call.
std::string PercentilesText(const Profile& profile, const CallList& list, const std::string& noun,
                            size_t limit, const TextStyle& style);
std::string CallsText(const Profile& profile, const CallList& list, const TextStyle& style);

// The fields of a call, without the braces.
void WriteCall(const Profile& profile, const Call& call, JsonWriter& json);
// unclosed, resumed, thrown, abandoned and clipped.
void WriteSpanFlags(uint8_t flags, JsonWriter& json);

// Such as " [thrown]"; empty for a call that began and returned.
std::string SpanFlagsText(uint8_t flags);
// Two lines: which call it is, and its times.
std::string CallHeading(const Profile& profile, const Call& call, const TextStyle& style);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_REPORT_CALL_REPORT_H_
