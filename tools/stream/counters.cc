// SPDX-License-Identifier: Apache-2.0
#include "tools/stream/counters.h"

#include <algorithm>

#include "tools/base/status_macros.h"
#include "tools/stream/recording_files.h"

namespace callspan {
namespace {

using Use = format::ResourceUse;

struct CounterKind {
  const char* name;
  const char* unit;
  uint64_t (*read)(const Use&);
  double per_ns;  // Turns growth in a nanosecond into the unit; zero if the reading is a level.
};

constexpr CounterKind kKinds[] = {
    {"CPU", "cores", [](const Use& use) { return use.user_ns + use.system_ns; }, 1},
    {"Memory", "B", [](const Use& use) { return use.resident_bytes; }, 0},
    {"Page faults", "/s", [](const Use& use) { return use.minor_faults + use.major_faults; }, 1e9},
    {"Context switches", "/s",
     [](const Use& use) { return use.voluntary_switches + use.forced_switches; }, 1e9},
    {"Storage I/O", "B/s", [](const Use& use) { return use.read_bytes + use.written_bytes; }, 1e9},
};

CounterSeries SeriesOf(const CounterKind& kind, const std::vector<ResourceSample>& samples) {
  CounterSeries series = {kind.name, kind.unit};
  for (size_t i = 1; i < samples.size(); ++i) {
    const uint64_t start_ns = samples[i - 1].time_ns;
    const uint64_t end_ns = samples[i].time_ns;
    if (end_ns == start_ns) continue;
    const auto before = static_cast<double>(kind.read(samples[i - 1].resources));
    const auto after = static_cast<double>(kind.read(samples[i].resources));
    const double rate = std::max(0.0, after - before) / static_cast<double>(end_ns - start_ns);
    series.steps.push_back({start_ns, end_ns, kind.per_ns == 0 ? after : rate * kind.per_ns});
  }
  return series;
}

}  // namespace

absl::StatusOr<std::vector<CounterSeries>> ReadCounterSeries(Profile& profile, uint32_t process) {
  ASSIGN_OR_RETURN(std::vector<ResourceSample> samples, ReadResourceSamples(profile, process));
  std::erase_if(samples, [](const ResourceSample& sample) { return sample.tid != 0; });
  std::vector<CounterSeries> all;
  for (const CounterKind& kind : kKinds) all.push_back(SeriesOf(kind, samples));
  return all;
}

}  // namespace callspan
