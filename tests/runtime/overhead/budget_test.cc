// SPDX-License-Identifier: Apache-2.0
// CALLSPAN_BUDGET, and the estimate of what the probes cost.
#include "tests/runtime/support/scenario_fixture.h"

namespace callspan::test {
namespace {

using OverheadTest = ScenarioTest;

TEST_F(OverheadTest, ABudgetCountsHotCallsExactlyAndKeepsLongOnesTimed) {
  Play({"phases", "10000000"}, {"CALLSPAN_BUDGET=30%"});
  const Results report = Report();
  for (const char* hot : {"leaf", "late_leaf"}) {
    EXPECT_EQ(report[hot].calls, 10'000'000);
    EXPECT_NE(report[hot].timing, "measured") << hot;
  }
  EXPECT_EQ(report["busy"].timing, "measured");
  EXPECT_GE(report["busy"].wall_ns, 19'000'000);  // It computes for 20 ms.
}

// `leaf` is almost nothing but probes, and `busy` has almost none. Load changes neither share.
TEST_F(OverheadTest, CorrectingTakesOutWhatCountingCosts) {
  Play({"phases", "100000000"}, {"CALLSPAN_MODE=count"});
  const Results measured = Report();
  const Results corrected = Report({"--correct", kRecording});
  EXPECT_LT(corrected["leaf"].cpu_ns, 0.9 * measured["leaf"].cpu_ns);
  EXPECT_GE(2 * corrected["busy"].cpu_ns, measured["busy"].cpu_ns);
}

TEST_F(OverheadTest, ABudgetBelowTheCostOfCountingIsReportedAsMissed) {
  const Outcome outcome = Play({"leaves", "100000000"}, {"CALLSPAN_BUDGET=0.1%"});
  EXPECT_TRUE(Contains(outcome.err, "callspan advise"));
  EXPECT_EQ(Report().warnings.count("budget_missed"), 1);
  EXPECT_EQ(Report().Calls("leaf"), 100'000'001);
}

}  // namespace
}  // namespace callspan::test
