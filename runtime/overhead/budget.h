// SPDX-License-Identifier: Apache-2.0
// Decides which functions are timed, so that recording costs no more than CALLSPAN_BUDGET.
//
// Every function begins timed. What timing costs is charged to the function, as a debt that the
// program's CPU time pays off at a fixed share. A function whose debt grows too large is *demoted*:
// its calls are only counted. While the debt of all together is large, each is allowed less. A
// demoted function whose calls have become rare is timed again, so the choice follows the program's
// phases.
#ifndef CALLSPAN_RUNTIME_OVERHEAD_BUDGET_H_
#define CALLSPAN_RUNTIME_OVERHEAD_BUDGET_H_

#include <stdint.h>

#include "runtime/functions/function_table.h"

namespace callspan::runtime {

class Budget {
 public:
  explicit Budget(uint64_t budget_ppm);

  // Charge takes a cost that demoting the function would save, and Spend any other. They need no
  // lock, and return true when the caller should take it, to call Advance and then MustDemote.
  bool Spend(uint64_t ns);
  bool Charge(FunctionUsage& usage, uint64_t ns);

  // For a long call. It pays off debt, and the rest is saved for later charges.
  static void Credit(FunctionUsage& usage, uint64_t ns);

  // `cpu_ns` is the process's CPU clock.
  void Advance(uint64_t cpu_ns) CALLSPAN_LOCKED;

  bool MustDemote(FunctionUsage& usage) CALLSPAN_LOCKED;

  // A census counts the calls that are not timed, and so takes time of its own.
  bool IsCensusDue() const CALLSPAN_LOCKED { return cpu_ns_ >= next_census_ns_; }
  // `counting_ns` is what all those calls have cost so far.
  void FinishCensus(uint64_t counting_ns, uint64_t census_ns) CALLSPAN_LOCKED;
  // For a demoted function, after a census.
  bool MayPromote(FunctionUsage& usage) CALLSPAN_LOCKED;

  // Whether all that recording has cost is clearly over the budget.
  bool IsMissed() const CALLSPAN_LOCKED;

 private:
  uint64_t AllowancePpm() const CALLSPAN_LOCKED;
  // What one function's timing may cost in that much CPU time.
  uint64_t FunctionAllowanceNs(uint64_t cpu_ns) const CALLSPAN_LOCKED;

  uint64_t budget_ppm_;
  uint64_t free_ns_;  // A program whose timing costs less than this in all has every call timed.
  uint64_t unsettled_ns_ = 0;  // Spent since the last Advance.
  uint64_t most_debt_ns_;      // Of one function.
  uint64_t spent_ns_ CALLSPAN_GUARDED = 0;
  uint64_t debt_ns_ CALLSPAN_GUARDED = 0;
  uint64_t strictness_ CALLSPAN_GUARDED = 1;  // Divides what one function is allowed.
  uint64_t first_cpu_ns_ CALLSPAN_GUARDED = 0;
  uint64_t cpu_ns_ CALLSPAN_GUARDED = 0;
  uint64_t census_cpu_ns_ CALLSPAN_GUARDED = 0;
  uint64_t census_period_ns_ CALLSPAN_GUARDED = 0;  // Between the last two.
  uint64_t next_census_ns_ CALLSPAN_GUARDED = 0;
  uint64_t counting_ns_ CALLSPAN_GUARDED = 0;
  uint64_t counting_ppm_ CALLSPAN_GUARDED = 0;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OVERHEAD_BUDGET_H_
