// SPDX-License-Identifier: Apache-2.0
// What the user has asked of `callspan attach`.
#ifndef CALLSPAN_TOOLS_ATTACH_PLAN_H_
#define CALLSPAN_TOOLS_ATTACH_PLAN_H_

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/format/process.h"
#include "runtime/format/variables.h"

namespace callspan::attach {

struct Plan {
  format::Mode mode = format::Mode::kAuto;
  bool starts_paused = false;
  uint64_t start_delay_ns = 0;
  uint64_t duration_ns = 0;  // Zero means until a signal.
  // The rest matters only to samples from outside: a runtime reads the variables for itself.
  uint64_t sample_interval_ns = 0;  // Zero unless the user has set it.
  format::SampleClock sample_clock = format::SampleClock::kCpu;
  uint64_t max_size = 0;
  uint32_t max_paths = 0;

  // "for 10.0 s", or "until Ctrl-C".
  std::string LengthText() const;

  // When the recording is over, if it was begun at `begin_ns`.
  uint64_t EndNs(uint64_t begin_ns) const;
};

// The variables of a recording that are set in this process's environment.
struct ExportedVariable {
  const format::VariableInfo& info;
  std::string value;
};
std::vector<ExportedVariable> ExportedVariables();

}  // namespace callspan::attach

#endif  // CALLSPAN_TOOLS_ATTACH_PLAN_H_
