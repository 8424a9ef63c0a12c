// SPDX-License-Identifier: Apache-2.0
// What the probes cost, estimated from the calls made and the calibration in the file.
#ifndef CALLSPAN_TOOLS_LOAD_OVERHEAD_H_
#define CALLSPAN_TOOLS_LOAD_OVERHEAD_H_

#include <optional>
#include <string>
#include <utility>

#include "runtime/format/process.h"
#include "tools/profile/profile.h"

namespace callspan {

struct ThreadTree;

// Sets overhead_ns in each node, never above its CPU time. `correct` subtracts it from the times.
void EstimateOverhead(const Process& process, bool correct, ThreadTree& tree);

// Beyond this, the program's own time is less than the error in the probes' cost.
inline constexpr double kHighestEstimate = 20;

// CPU time as recorded over CPU time without the probes, if the file gives their cost.
std::optional<double> EstimatedSlowdown(const Profile& profile);

// The lowest and highest that it may well be.
std::optional<std::pair<double, double>> SlowdownRange(const Profile& profile);

// The estimate, or its range if that is wide. There must be one.
std::string SlowdownText(const Profile& profile);

// The processor reads the clock without waiting for earlier loads, so calls this short may hold
// time that is their callers'. Rows with under a hundredth of the time do not count.
bool IsTooShortToTime(const Profile& profile, const Costs& costs);

// Whether the probes took over half of the CPU time, which does not depend on the machine's load.
bool IsMostlyOverhead(const Profile& profile, const Amount& amount);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LOAD_OVERHEAD_H_
