// SPDX-License-Identifier: Apache-2.0
// Which functions to leave out so that the probes' cost fits a target.
#ifndef CALLSPAN_TOOLS_TOTALS_ADVICE_H_
#define CALLSPAN_TOOLS_TOTALS_ADVICE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/profile/profile.h"

namespace callspan {

struct Exclusion {
  FunctionId function;
  std::string selector;  // Functions that no selector tells apart share one, and go together.
  uint64_t calls;
  uint64_t call_ns;   // The mean time in or under it, without the probes.
  uint64_t probe_ns;  // What leaving it out saves.
};

// For the recording's mode, with no budget.
struct Prediction {
  double slowdown = 1;
  uint64_t calls = 0;
  uint64_t trace_bytes = 0;  // The size of a file in trace mode, before it is packed.
};

struct Advice {
  double target_slowdown = 1;
  Prediction before;
  Prediction after;
  std::vector<Exclusion> exclusions;  // By falling saving.
};

// The profile must be corrected. Chooses the functions whose calls are shortest, since their times
// say least. `keep` is by function, or empty; those, roots and spans are never chosen.
absl::StatusOr<Advice> Advise(Profile& profile, double target_slowdown,
                              const std::vector<bool>& keep);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_TOTALS_ADVICE_H_
