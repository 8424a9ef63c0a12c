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

enum class Metric {
  kCpu,
  kWall,
  kCalls,
  kWait,
  kSamples,
  kAllocations,
  kAllocatedBytes,
  // For comparing functions without what is under them.
  kSelfAllocations,
  kSelfAllocatedBytes,
};
inline constexpr Named<Metric> kMetricNames[] = {
    {"cpu", Metric::kCpu},
    {"wall", Metric::kWall},
    {"calls", Metric::kCalls},
    {"wait", Metric::kWait},
    {"samples", Metric::kSamples},
    {"allocations", Metric::kAllocations},
    {"allocated_bytes", Metric::kAllocatedBytes},
    {"self_allocations", Metric::kSelfAllocations},
    {"self_allocated_bytes", Metric::kSelfAllocatedBytes}};

inline const char* MetricName(Metric metric) { return NameIn(kMetricNames, metric); }

// "CPU time", "calls".
const char* MetricTitle(Metric metric);
inline bool IsTime(Metric metric) {
  return metric == Metric::kCpu || metric == Metric::kWall || metric == Metric::kWait;
}
inline bool IsOfAllocations(Metric metric) { return metric >= Metric::kAllocations; }
inline bool IsBytes(Metric metric) {
  return metric == Metric::kAllocatedBytes || metric == Metric::kSelfAllocatedBytes;
}
inline bool IsSelfOnly(Metric metric) { return metric >= Metric::kSelfAllocations; }
// Whether runs that do the same work give the same figure.
inline bool IsRepeatable(Metric metric) {
  return metric == Metric::kCalls || IsOfAllocations(metric);
}
// A duration or a size with its unit, or a count.
std::string FormatMetric(Metric metric, uint64_t value);

// Wall time, or else the first that there is of CPU time and allocations.
Metric UsualMetric(const Figures& has);
bool HasMetric(const Figures& has, Metric metric);
// An error with the remedy if the profile lacks it.
absl::Status RequireMetric(const Profile& profile, Metric metric);
absl::Status RequireAllocations(const Profile& profile);

// With Metric::kCalls, and those that are IsSelfOnly, both give the figure of the function itself,
// without what is under it.
uint64_t SelfOf(const Costs& costs, Metric metric);
uint64_t TotalOf(const Costs& costs, Metric metric);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROFILE_METRIC_H_
