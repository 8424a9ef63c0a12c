// SPDX-License-Identifier: Apache-2.0
#include "tools/profile/metric.h"

#include "tools/base/errors.h"
#include "tools/base/units.h"
#include "tools/recording/file_index.h"

namespace callspan {
namespace {

uint64_t ValueOf(const Amount& amount, uint64_t calls, Metric metric) {
  switch (metric) {
    case Metric::kCpu:
      return amount.cpu_ns;
    case Metric::kWall:
      return amount.wall_ns;
    case Metric::kWait:
      return amount.wait_ns();
    case Metric::kSamples:
      return amount.samples;
    case Metric::kCalls:
      break;
  }
  return calls;
}

const char* RemedyFor(const Figures& has, Metric metric) {
  if (metric == Metric::kCalls) return "with probes, in the default mode";
  if (metric == Metric::kSamples) return "with --mode=sample or --mode=count";
  return has.wall ? "without --cpu-time=off" : "with --sample-clock=wall";
}

}  // namespace

const char* MetricTitle(Metric metric) {
  constexpr const char* kTitles[] = {"CPU time", "wall time", "calls", "waiting time", "samples"};
  return kTitles[static_cast<int>(metric)];
}

std::string FormatMetric(Metric metric, uint64_t value) {
  return IsTime(metric) ? FormatDuration(value) : FormatCount(value);
}

bool HasMetric(const Figures& has, Metric metric) {
  const bool known[] = {has.cpu, has.wall, has.calls, has.cpu && has.wall, has.samples};
  return known[static_cast<int>(metric)];
}

absl::Status RequireMetric(const Profile& profile, Metric metric) {
  if (HasMetric(profile.has, metric)) return absl::OkStatus();
  return Error("this recording, made in ", ModeName(profile.mode), " mode, has no ",
               MetricTitle(metric), ": choose another --metric, or record again ",
               RemedyFor(profile.has, metric));
}

uint64_t SelfOf(const Costs& costs, Metric metric) {
  return ValueOf(costs.self, costs.calls, metric);
}

uint64_t TotalOf(const Costs& costs, Metric metric) {
  return ValueOf(costs.total, costs.calls, metric);
}

}  // namespace callspan
