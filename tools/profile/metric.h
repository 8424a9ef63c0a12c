// SPDX-License-Identifier: Apache-2.0
// The one figure that a comparison or a picture goes by.
#ifndef CALLSPAN_TOOLS_PROFILE_METRIC_H_
#define CALLSPAN_TOOLS_PROFILE_METRIC_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "tools/profile/named.h"
#include "tools/profile/profile.h"

namespace callspan {

enum class Metric { kCpu, kWall, kCalls, kWait, kSamples };
inline constexpr Named<Metric> kMetricNames[] = {{"cpu", Metric::kCpu},
                                                 {"wall", Metric::kWall},
                                                 {"calls", Metric::kCalls},
                                                 {"wait", Metric::kWait},
                                                 {"samples", Metric::kSamples}};

inline const char* MetricName(Metric metric) { return NameIn(kMetricNames, metric); }

// "CPU time", "calls".
const char* MetricTitle(Metric metric);
inline bool IsTime(Metric metric) { return metric != Metric::kCalls && metric != Metric::kSamples; }
// A duration with its unit, or a count.
std::string FormatMetric(Metric metric, uint64_t value);

bool HasMetric(const Figures& has, Metric metric);
// An error with the remedy if the profile lacks it.
absl::Status RequireMetric(const Profile& profile, Metric metric);

// With Metric::kCalls both give the calls of the function itself, without those under it.
uint64_t SelfOf(const Costs& costs, Metric metric);
uint64_t TotalOf(const Costs& costs, Metric metric);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROFILE_METRIC_H_
