// SPDX-License-Identifier: Apache-2.0
#include "runtime/overhead/budget.h"

namespace callspan::runtime {
namespace {

// The budget for this much CPU time is given in advance.
constexpr uint64_t kCreditedNs = 10 * kNsPerMs;

// A function may run up this debt, which lets a short burst of calls be timed. The least is two
// charges, so that one which was charged by chance stays timed.
constexpr uint64_t kMostDebtNs = 100 * kNsPerUs;
constexpr uint64_t kLeastDebtNs = 12 * kNsPerUs;
constexpr uint64_t kLargestChargeNs = kLeastDebtNs / 2;
// Enough for many threads to enter a long function at once.
constexpr uint64_t kMostSavingsNs = 4 * kMostDebtNs;

// The debt of all together counts in these steps. Its cap lets a program recover from a bad phase.
constexpr uint64_t kDebtStepNs = 200 * kNsPerUs;
constexpr uint64_t kMostTotalDebtNs = 50 * kDebtStepNs;
constexpr uint64_t kMostUnsettledNs = kDebtStepNs / 4;

// The part of the allowance that one function may take.
constexpr uint64_t kFunctionShares = 6;

constexpr uint64_t kShortestCensusPeriodNs = 20 * kNsPerMs;
constexpr uint64_t kCensusRestFactor = 300;
// The wait doubles with each demotion, so that a function whose calls come in bursts is not demoted
// and promoted at every burst.
constexpr uint64_t kFirstWaitForPromotionNs = 100 * kNsPerMs;
constexpr uint32_t kMostDoublings = 6;

constexpr uint64_t kShortestVerdictNs = 50 * kNsPerMs;
constexpr uint64_t kTolerancePpm = 50'000;

uint64_t ShareOf(uint64_t ns, uint64_t ppm) { return ns / 1000 * ppm / 1000; }

}  // namespace

Budget::Budget(uint64_t budget_ppm)
    : budget_ppm_(budget_ppm),
      free_ns_(ShareOf(kCreditedNs, budget_ppm)),
      most_debt_ns_(kMostDebtNs) {}

bool Budget::Spend(uint64_t ns) {
  return __atomic_add_fetch(&unsettled_ns_, ns, __ATOMIC_RELAXED) >= kMostUnsettledNs;
}

bool Budget::Charge(FunctionUsage& usage, uint64_t ns) {
  const uint64_t charge_ns = Min(ns, kLargestChargeNs);
  const uint64_t savings_ns = LoadShared(usage.savings_ns);
  Publish(usage.savings_ns, Excess(savings_ns, charge_ns));
  const uint64_t debt_ns = LoadShared(usage.debt_ns) + Excess(charge_ns, savings_ns);
  Publish(usage.debt_ns, debt_ns);
  return Spend(ns) || debt_ns >= LoadShared(most_debt_ns_);
}

void Budget::Credit(FunctionUsage& usage, uint64_t ns) {
  const uint64_t debt_ns = LoadShared(usage.debt_ns);
  Publish(usage.debt_ns, Excess(debt_ns, ns));
  Publish(usage.savings_ns,
          Min(LoadShared(usage.savings_ns) + Excess(ns, debt_ns), kMostSavingsNs));
}

// Half of what counting leaves, since the probes of a large program miss caches and cost up to
// twice what was measured. Long calls are worth timing even when counting takes all.
uint64_t Budget::AllowancePpm() const {
  return Max(Excess(budget_ppm_, counting_ppm_), budget_ppm_ / 5) / 2;
}

uint64_t Budget::FunctionAllowanceNs(uint64_t cpu_ns) const {
  return ShareOf(cpu_ns, AllowancePpm()) / kFunctionShares / strictness_;
}

void Budget::Advance(uint64_t cpu_ns) {
  if (first_cpu_ns_ == 0) first_cpu_ns_ = cpu_ns_ = census_cpu_ns_ = cpu_ns;
  const uint64_t ns = __atomic_exchange_n(&unsettled_ns_, 0, __ATOMIC_RELAXED);
  spent_ns_ += ns;
  const uint64_t owed_ns = debt_ns_ + Min(ns, Excess(spent_ns_, free_ns_));
  debt_ns_ =
      Min(Excess(owed_ns, ShareOf(Excess(cpu_ns, cpu_ns_), AllowancePpm())), kMostTotalDebtNs);
  cpu_ns_ = Max(cpu_ns, cpu_ns_);
  const uint64_t steps = 1 + debt_ns_ / kDebtStepNs;
  strictness_ = steps * steps;
  Publish(most_debt_ns_, Max(kMostDebtNs / strictness_, kLeastDebtNs));
}

bool Budget::MustDemote(FunctionUsage& usage) {
  if (usage.debt_ns < most_debt_ns_) return false;
  const uint64_t elapsed_ns = Excess(cpu_ns_, Max(usage.since_cpu_ns, first_cpu_ns_));
  usage.debt_ns = Min(Excess(usage.debt_ns, FunctionAllowanceNs(elapsed_ns)), most_debt_ns_ / 2);
  usage.since_cpu_ns = cpu_ns_;
  if (usage.debt_ns < most_debt_ns_ / 2 || spent_ns_ < free_ns_) return false;
  usage.debt_ns = 0;
  ++usage.demotions;
  return true;
}

void Budget::FinishCensus(uint64_t counting_ns, uint64_t census_ns) {
  census_period_ns_ = cpu_ns_ - census_cpu_ns_;
  const uint64_t ns = Excess(counting_ns, counting_ns_);
  counting_ppm_ = ns * 1000 / (Max(Excess(census_period_ns_, ns), ns / 10) / 1000 + 1);
  counting_ns_ = counting_ns;
  census_cpu_ns_ = cpu_ns_;
  next_census_ns_ = cpu_ns_ + Max(kShortestCensusPeriodNs, kCensusRestFactor * census_ns);
}

bool Budget::MayPromote(FunctionUsage& usage) {
  const uint64_t calls = Excess(usage.untimed_calls, usage.earlier_untimed_calls);
  // Timing must fit the allowance four times over, since each promotion starts new paths.
  if (4 * calls * usage.call_ns > FunctionAllowanceNs(census_period_ns_) ||
      usage.since_cpu_ns > cpu_ns_) {
    usage.since_cpu_ns = cpu_ns_;
  }
  const uint64_t wait_ns = kFirstWaitForPromotionNs << Min(usage.demotions - 1, kMostDoublings);
  if (strictness_ > 1 || cpu_ns_ - usage.since_cpu_ns < wait_ns) return false;
  usage.since_cpu_ns = cpu_ns_;
  return true;
}

bool Budget::IsMissed() const {
  const uint64_t all_ns = census_cpu_ns_ - first_cpu_ns_;
  const uint64_t cost_ns = Excess(spent_ns_, free_ns_) + counting_ns_;
  return all_ns > kShortestVerdictNs &&
         cost_ns > ShareOf(Excess(all_ns, cost_ns), budget_ppm_ + kTolerancePpm);
}

}  // namespace callspan::runtime
