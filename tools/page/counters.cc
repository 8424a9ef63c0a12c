// SPDX-License-Identifier: Apache-2.0
#include "tools/page/counters.h"

#include <algorithm>

#include "tools/base/status_macros.h"
#include "tools/page/sections.h"
#include "tools/stream/counters.h"

namespace callspan::page {
namespace {

constexpr uint64_t kSteps = 4000;

void AddToMeans(const CounterSeries::Step& held, uint64_t step_ns, Counter& counter) {
  auto end = std::ranges::upper_bound(counter.end_ns, held.start_ns);
  for (; end != counter.end_ns.end() && *end - step_ns < held.end_ns; ++end) {
    const uint64_t overlap_ns =
        std::min(*end, held.end_ns) - std::max(*end - step_ns, held.start_ns);
    counter.values[end - counter.end_ns.begin()] +=
        held.value * static_cast<double>(overlap_ns) / static_cast<double>(step_ns);
  }
}

}  // namespace

absl::StatusOr<std::vector<Counter>> ReadCounters(Profile& profile) {
  const uint64_t step_ns = (EndNs(profile) - profile.range.from_ns) / kSteps + 1;
  std::vector<uint64_t> end_ns;
  for (uint64_t step = 1; step <= kSteps; ++step) {
    end_ns.push_back(profile.range.from_ns + step * step_ns);
  }
  std::vector<Counter> counters;
  for (uint32_t process = 0; process < profile.processes.size(); ++process) {
    ASSIGN_OR_RETURN(const std::vector<CounterSeries> all, ReadCounterSeries(profile, process));
    for (size_t i = 0; i < all.size(); ++i) {
      if (process == 0)
        counters.push_back({all[i].name, all[i].unit, end_ns, std::vector<double>(kSteps)});
      for (const CounterSeries::Step& held : all[i].steps) AddToMeans(held, step_ns, counters[i]);
    }
  }
  std::erase_if(counters,
                [](const Counter& counter) { return std::ranges::max(counter.values) == 0; });
  return counters;
}

}  // namespace callspan::page
