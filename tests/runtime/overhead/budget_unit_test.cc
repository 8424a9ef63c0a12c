// SPDX-License-Identifier: Apache-2.0
// The budget's decisions, on a made-up clock.
#include <gtest/gtest.h>

#include <vector>

#include "runtime/overhead/budget.h"

namespace callspan::runtime {
namespace {

constexpr uint64_t kTenPercent = 100'000;
constexpr uint64_t kChargeNs = 4 * kNsPerUs;

class BudgetTest : public testing::Test {
 protected:
  // The program runs, and then timing the function costs kChargeNs. Returns whether that demotes
  // it.
  bool Step(FunctionUsage& usage, uint64_t own_ns) {
    const Exclusive exclusive;
    cpu_ns_ += own_ns + kChargeNs;
    spent_ns_ += kChargeNs;
    if (!budget_.Charge(usage, kChargeNs)) return false;
    budget_.Advance(cpu_ns_);
    return budget_.MustDemote(usage);
  }

  void Demote(FunctionUsage& usage) {
    for (int steps = 0; !Step(usage, 0); ++steps) ASSERT_LT(steps, 1000);
  }

  // Returns the CPU time until it is timed again, or the limit.
  uint64_t TimeToPromotion(FunctionUsage& usage, uint64_t calls_in_period) {
    const Exclusive exclusive;
    const uint64_t start_ns = cpu_ns_;
    do {
      budget_.Advance(cpu_ns_ += 20 * kNsPerMs);
      usage.earlier_untimed_calls = usage.untimed_calls;
      usage.untimed_calls += calls_in_period;
      budget_.FinishCensus(0, 0);
    } while (!budget_.MayPromote(usage) && cpu_ns_ - start_ns < kLimitNs);
    return cpu_ns_ - start_ns;
  }

  static constexpr uint64_t kLimitNs = 60 * kNsPerSecond;

  Budget budget_{kTenPercent};
  uint64_t cpu_ns_ = kNsPerMs;
  uint64_t spent_ns_ = 0;
};

TEST_F(BudgetTest, AHotFunctionIsDemotedOnceTheAdvanceIsSpent) {
  FunctionUsage usage{};
  Demote(usage);
  EXPECT_GE(spent_ns_, kNsPerMs);
  EXPECT_LE(spent_ns_, 2 * kNsPerMs);
}

TEST_F(BudgetTest, AFunctionWithinItsShareStaysTimed) {
  FunctionUsage usage{};
  for (int i = 0; i < 10'000; ++i) ASSERT_FALSE(Step(usage, 200 * kChargeNs));
}

TEST_F(BudgetTest, ManyLukewarmFunctionsTogetherStayWithinIt) {
  std::vector<FunctionUsage> functions(500);
  for (int round = 0; round < 2000; ++round) {
    for (FunctionUsage& usage : functions) {
      if (usage.demotions == 0) {
        Step(usage, kChargeNs);
      } else {
        cpu_ns_ += kChargeNs;
      }
    }
  }
  EXPECT_LT(spent_ns_, (cpu_ns_ - spent_ns_) / 10);
}

TEST_F(BudgetTest, OnlyAFunctionThatHasCooledIsTimedAgainAndEachTimeLater) {
  FunctionUsage usage{};
  usage.call_ns = 30;
  Demote(usage);
  EXPECT_EQ(TimeToPromotion(usage, 1'000'000), kLimitNs);
  const uint64_t first_ns = TimeToPromotion(usage, 1);
  EXPECT_LT(first_ns, kNsPerSecond);
  Demote(usage);
  EXPECT_GT(TimeToPromotion(usage, 1), first_ns);
}

TEST_F(BudgetTest, ItIsMissedOnlyByMoreThanFivePoints) {
  const Exclusive exclusive;
  budget_.Advance(kNsPerMs);
  budget_.Advance(kNsPerMs + 1140 * kNsPerMs);
  budget_.FinishCensus(140 * kNsPerMs, 0);
  EXPECT_FALSE(budget_.IsMissed());
  budget_.FinishCensus(160 * kNsPerMs, 0);
  EXPECT_TRUE(budget_.IsMissed());
}

}  // namespace
}  // namespace callspan::runtime
