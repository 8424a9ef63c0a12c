// SPDX-License-Identifier: Apache-2.0
// CALLSPAN_BUDGET: which functions to count rather than time. It is decided afresh from recent
// call rates, so it follows the program's phases.
#ifndef CALLSPAN_RUNTIME_OVERHEAD_BUDGET_H_
#define CALLSPAN_RUNTIME_OVERHEAD_BUDGET_H_

#include <stdint.h>

#include "runtime/functions/called_functions.h"
#include "runtime/tree/call_tree.h"

namespace callspan::runtime {

struct Totals {
  uint64_t timed_calls;
  uint64_t counted_calls;
  uint64_t timed_self_ticks;
  uint64_t callee_ticks;
};

struct Usage {
  Totals seen;
  Totals judged;
  Totals now;
  uint64_t share;  // Of the program's own time, that timing the function would add.
  bool is_short;
};

struct Budget {
  ArenaVector<Usage> functions;
  uint64_t last_cpu_ns = 0;
  uint64_t period_ns = kNsPerMs / 2;
  uint64_t counting_share = 0;
  uint64_t own_ns = 0;  // Over the whole run: the program's own time, and what counting added.
  uint64_t counting_ns = 0;
  uint64_t probe_hits = 0;  // A late sample counts for several.
  uint64_t probe_samples = 0;
  bool said_missed = false;
};

// Returns the nanoseconds until it wants to run again.
uint64_t BalanceBudget(Budget& budget, RecordingFile& file, const CalledFunctions& functions,
                       void (*for_each_tree)(void (*visit)(const CallTree&))) CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OVERHEAD_BUDGET_H_
