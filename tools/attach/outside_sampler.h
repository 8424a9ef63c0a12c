// SPDX-License-Identifier: Apache-2.0
// Samples a process from outside, which needs nothing of the process.
#ifndef CALLSPAN_TOOLS_ATTACH_OUTSIDE_SAMPLER_H_
#define CALLSPAN_TOOLS_ATTACH_OUTSIDE_SAMPLER_H_

#include <string>

#include "absl/status/statusor.h"
#include "tools/attach/plan.h"
#include "tools/attach/stop_signals.h"
#include "tools/attach/target.h"
#include "tools/run/run_output.h"
#include "tools/run/run_results.h"

namespace callspan::attach {

// Returns the file that it has written into the folder of parts.
absl::StatusOr<std::string> SampleFromOutside(const Target& target, const Plan& plan,
                                              const RunOutput& output, StopSignals& stop,
                                              SayFunction say);

}  // namespace callspan::attach

#endif  // CALLSPAN_TOOLS_ATTACH_OUTSIDE_SAMPLER_H_
