// SPDX-License-Identifier: Apache-2.0
// What the formats that hold totals share.
#ifndef CALLSPAN_TOOLS_EXPORT_TOTALS_H_
#define CALLSPAN_TOOLS_EXPORT_TOTALS_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/base/arithmetic.h"
#include "tools/export/export.h"

namespace callspan::exports {

// The metric of the options, or else that by which views rank.
absl::StatusOr<Metric> MetricOf(const Profile& profile, const Options& options);

// All that the profile has, with `first` first.
std::vector<Metric> MetricsOf(const Profile& profile, Metric first);

// As pprof and speedscope name it. They differ in their word for a count.
inline const char* UnitOf(Metric metric, const char* of_count) {
  if (IsTime(metric)) return "nanoseconds";
  return IsBytes(metric) ? "bytes" : of_count;
}

// The self value of each node summed over its subtree. Unlike TotalOf, this has the calls under it.
std::vector<uint64_t> SubtreeSums(const Profile& profile, Metric metric);

// For formats that spell out the stack of every path, and so grow with the square of the depth.
absl::Status RequireStacksFit(const Profile& profile);

inline void NoteProgress(const Options& options, size_t done, size_t all) {
  options.progress(Fraction(done, all));
}

}  // namespace callspan::exports

#endif  // CALLSPAN_TOOLS_EXPORT_TOTALS_H_
