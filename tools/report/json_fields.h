// SPDX-License-Identifier: Apache-2.0
// The parts that the JSON of all views shares.
#ifndef CALLSPAN_TOOLS_REPORT_JSON_FIELDS_H_
#define CALLSPAN_TOOLS_REPORT_JSON_FIELDS_H_

#include "tools/base/json_writer.h"
#include "tools/profile/profile.h"

namespace callspan {

inline constexpr int kSchemaVersion = 1;

// Opens the result's object, with schema_version and mode.
void BeginResult(format::Mode mode, JsonWriter& json);
inline void BeginResult(const Profile& profile, JsonWriter& json) {
  BeginResult(profile.mode, json);
}
// Adds the warnings, which by now include those of streaming, and closes it.
void EndResult(const Warnings& warnings, JsonWriter& json);

// calls, wall_ns, self_wall_ns and so on; null where the recording does not give them.
void WriteCosts(const Figures& has, const Costs& costs, JsonWriter& json);
// The fields of WriteCosts, without calls.
void WriteTimes(const Figures& has, const Costs& costs, JsonWriter& json);

void WriteSlowdown(const Profile& profile, JsonWriter& json);
// lower_bound and cpu_lower_bound, from LowerBounds.
void WriteLowerBounds(uint8_t bounds, JsonWriter& json);
// function_id and name.
void WriteName(const Profile& profile, FunctionId function, JsonWriter& json);
// The fields of WriteName, and label, signature, symbol, module, file and line.
void WriteFunction(const Function& function, FunctionId id, JsonWriter& json);
void WriteFunction(const Profile& profile, FunctionId function, JsonWriter& json);
// pid, thread, thread_name and rank, as far as the profile is split by them.
void WriteGroup(const Profile& profile, uint32_t group, JsonWriter& json);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_REPORT_JSON_FIELDS_H_
