// SPDX-License-Identifier: Apache-2.0
#include "tools/export/totals.h"

#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/base/units.h"

namespace callspan::exports {
namespace {

constexpr uint64_t kMaxStackFrames = 200'000'000;

}  // namespace

absl::StatusOr<Metric> MetricOf(const Profile& profile, const Options& options) {
  const Metric metric = options.metric.value_or(UsualMetric(profile.has));
  RETURN_IF_ERROR(RequireMetric(profile, metric));
  return metric;
}

std::vector<Metric> MetricsOf(const Profile& profile, Metric first) {
  std::vector<Metric> metrics = {first};
  for (const Metric metric : {Metric::kWall, Metric::kCpu, Metric::kWait, Metric::kCalls,
                              Metric::kSamples, Metric::kAllocations, Metric::kAllocatedBytes}) {
    if (metric != first && HasMetric(profile.has, metric)) metrics.push_back(metric);
  }
  return metrics;
}

std::vector<uint64_t> SubtreeSums(const Profile& profile, Metric metric) {
  std::vector<uint64_t> sums(profile.nodes.size());
  for (size_t id = sums.size(); id-- > 0;) {
    const Node& node = profile.nodes[id];
    sums[id] += SelfOf(node.costs, metric);
    if (node.parent != kNoNode) sums[node.parent] += sums[id];
  }
  return sums;
}

absl::Status RequireStacksFit(const Profile& profile) {
  uint64_t frames = 0;
  for (const Node& node : profile.nodes) frames += node.depth + 1;
  if (frames <= kMaxStackFrames) return absl::OkStatus();
  return Error("this format spells out every stack, which would take ", FormatCount(frames),
               " frames, and the limit is ", FormatCount(kMaxStackFrames),
               ": use --fold-recursion=full or --depth, or --format=speedscope");
}

}  // namespace callspan::exports
