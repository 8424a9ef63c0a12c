// SPDX-License-Identifier: Apache-2.0
#include "runtime/overhead/probe_cost.h"

#include "runtime/overhead/pace.h"

namespace callspan::runtime {

constinit CallCosts call_costs[format::kFrontEndCount] = {};

void ProbeCostRecords::Update() {
  for (uint32_t i = 0; i < format::kFrontEndCount; ++i) {
    const format::ProbeCost& first = call_costs[i].recorded;
    if (first.timed_ps() == 0) continue;
    const format::ProbeCost mean = {.timed_inside_ps = AtMeanPace(first.timed_inside_ps),
                                    .timed_outside_ps = AtMeanPace(first.timed_outside_ps),
                                    .counted_ps = AtMeanPace(first.counted_ps),
                                    .line_ps = AtMeanPace(first.line_ps)};
    format::ProbeCostRecord record{};
    record.front_end = static_cast<format::FrontEnd>(i);
    if (record.front_end == format::FrontEnd::kPass) file_.process().probe_cost = mean;
    if (stored_[i] == nullptr && (stored_[i] = records_.Append(record)) == nullptr) continue;
    stored_[i]->cost = mean;
    stored_[i]->tallied_ps = AtMeanPace(call_costs[i].tallied_ps);
  }
}

}  // namespace callspan::runtime
