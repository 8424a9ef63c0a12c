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
    case Metric::kAllocations:
    case Metric::kSelfAllocations:
      return amount.allocations;
    case Metric::kAllocatedBytes:
    case Metric::kSelfAllocatedBytes:
      return amount.allocated_bytes;
    case Metric::kCalls:
      break;
  }
  return calls;
}

const char* RemedyFor(const Figures& has, Metric metric) {
  if (!has.time()) return "with probes, or with --mode=sample";
  if (metric == Metric::kCalls) return "with probes, in the default mode";
  if (metric == Metric::kSamples) return "in the default mode, or with --mode=sample";
  return has.wall ? "without --cpu-time=off" : "with --sample-clock=wall";
}

}  // namespace

const char* MetricTitle(Metric metric) {
  constexpr const char* kTitles[] = {"CPU time",        "wall time",        "calls",
                                     "waiting time",    "samples",          "allocations",
                                     "allocated bytes", "self allocations", "self allocated bytes"};
  return kTitles[static_cast<int>(metric)];
}

std::string FormatMetric(Metric metric, uint64_t value) {
  if (IsBytes(metric)) return FormatBytes(value);
  return IsTime(metric) ? FormatDuration(value) : FormatCount(value);
}

Metric UsualMetric(const Figures& has) {
  if (has.wall) return Metric::kWall;
  return has.cpu || !has.allocations ? Metric::kCpu : Metric::kAllocations;
}

bool HasMetric(const Figures& has, Metric metric) {
  if (IsOfAllocations(metric)) return has.allocations;
  const bool known[] = {has.cpu, has.wall, has.calls, has.cpu && has.wall, has.samples};
  return known[static_cast<int>(metric)];
}

absl::Status RequireMetric(const Profile& profile, Metric metric) {
  if (HasMetric(profile.has, metric)) return absl::OkStatus();
  if (IsOfAllocations(metric)) return RequireAllocations(profile);
  return Error("this recording, made in ", ModeName(profile.mode), " mode, has no ",
               MetricTitle(metric), ": choose another --metric, or record again ",
               RemedyFor(profile.has, metric));
}

absl::Status RequireAllocations(const Profile& profile) {
  if (profile.has.allocations) return absl::OkStatus();
  if (!profile.range.whole()) {
    return Error("allocations are known only for a whole recording: leave out the time range");
  }
  return Error("this recording has no allocations: record again with `callspan run --allocations`");
}

uint64_t SelfOf(const Costs& costs, Metric metric) {
  return ValueOf(costs.self, costs.calls, metric);
}

uint64_t TotalOf(const Costs& costs, Metric metric) {
  return ValueOf(IsSelfOnly(metric) ? costs.self : costs.total, costs.calls, metric);
}

}  // namespace callspan
