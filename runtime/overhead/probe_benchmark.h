// SPDX-License-Identifier: Apache-2.0
// Measures a front end's real hooks, on a tree of its own. No probe may be on meanwhile.
#ifndef CALLSPAN_RUNTIME_OVERHEAD_PROBE_BENCHMARK_H_
#define CALLSPAN_RUNTIME_OVERHEAD_PROBE_BENCHMARK_H_

#include <stdint.h>

#include "runtime/overhead/probe_cost.h"

namespace callspan::runtime {

// How to run one front end's probes. Each function runs those of one call or statement.
struct ProbeRunner {
  void (*set_gate)(uint32_t gate);
  void (*call)();
  void (*line)();         // May be null.
  uint32_t skipped_gate;  // With this, outside a session, the hooks run but record nothing.
};

// The frame that the runner passes to the hooks.
inline constexpr uintptr_t kBenchmarkFrame = 4096;

CallCosts MeasureProbes(const ProbeRunner& runner) CALLSPAN_LOCKED;

// The same for code that needs no tree: what one run costs beyond an empty function.
uint32_t MeasurePs(void (*run)()) CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OVERHEAD_PROBE_BENCHMARK_H_
