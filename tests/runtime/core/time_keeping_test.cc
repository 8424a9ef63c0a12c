// SPDX-License-Identifier: Apache-2.0
// A time lies between what the program is built to take and what the kernel's clocks gave in the
// same run, so load does not matter.
#include <sstream>

#include "tests/runtime/support/scenario_fixture.h"

namespace callspan::test {
namespace {

struct Clocks {
  explicit Clocks(const Outcome& outcome) { std::istringstream(outcome.out) >> wall_ns >> cpu_ns; }

  // The length of the runtime's tick is an estimate, so its error grows with the time that passed.
  double ErrorNs() const { return 0.01 * wall_ns; }

  double wall_ns = 0;
  double cpu_ns = 0;
};

using TimesTest = ScenarioTest;

TEST_F(TimesTest, ASleepInsideAFunctionIsWallTimeButNotCpuTime) {
  for (const char* setting : {"CALLSPAN_CPU_TIME=auto", "CALLSPAN_CPU_TIME=exact",
                              "CALLSPAN_MODE=trace", "CALLSPAN_CLOCK=monotonic"}) {
    const Clocks clocks(Play({"work_sleep_work", "100000"}, {setting}));
    const Row row = Report()["work_sleep_work"];
    EXPECT_GE(row.cpu_ns, 200 * kMs - clocks.ErrorNs()) << setting;
    EXPECT_LE(row.cpu_ns, clocks.cpu_ns + clocks.ErrorNs()) << setting;
    EXPECT_GE(row.wall_ns, 300 * kMs - clocks.ErrorNs()) << setting;
    EXPECT_LE(row.wall_ns, clocks.wall_ns + clocks.ErrorNs()) << setting;
  }
}

TEST_F(TimesTest, ManyShortSleepsAreWaiting) {
  for (const char* setting : {"CALLSPAN_CPU_TIME=auto", "CALLSPAN_CPU_TIME=exact"}) {
    const Clocks clocks(Play({"naps", "1000"}, {setting}));
    const Results report = Report();
    EXPECT_GE(report["nap"].wall_ns, 500 * kMs);
    EXPECT_NEAR(report["many_naps"].cpu_ns, clocks.cpu_ns, clocks.ErrorNs()) << setting;
  }
}

TEST_F(TimesTest, CpuTimeCanBeSwitchedOff) {
  Play({"nested"}, {"CALLSPAN_CPU_TIME=off"});
  EXPECT_EQ(Report()["outer"].cpu_ns, kNull);
  EXPECT_GE(Report()["outer"].wall_ns, 10 * kMs);
}

TEST_F(TimesTest, AThreadThatIsBlockedAtExitHasItsTime) {
  Play({"blocked_at_exit"}, {"CALLSPAN_MODE=trace"});
  const Row row = Report()["endless_thread"];
  // It computes for 20 ms, and is then blocked for at least 50 ms.
  EXPECT_GE(row.cpu_ns, 18 * kMs);
  EXPECT_GE(row.wall_ns - row.cpu_ns, 45 * kMs);
  const Json call =
      Query({"calls", "--function", "endless_thread", kRecording})["calls"].Items().at(0);
  EXPECT_NEAR(call["wall_ns"].Int(), row.wall_ns, 1000);
  EXPECT_NEAR(call["cpu_ns"].Int(), row.cpu_ns, 1000);
}

TEST_F(TimesTest, AClockThatStepsBackAddsNoTime) {
  const Outcome outcome = Play({"jump", "-1000000000000000"}, {"CALLSPAN_MODE=trace"});
  EXPECT_TRUE(Contains(outcome.err, "stepped back"));
  const Results report = Report();
  EXPECT_EQ(report.warnings.at("clock_stepped_back"), 1);
  EXPECT_LT(report["main"].wall_ns, 600'000 * kMs);
  EXPECT_EQ(OnTimeline("leaf"), 3);
}

TEST_F(TimesTest, AGapOfHoursIsKeptWhole) {
  constexpr int64_t kFiveHoursNs = kMs * 1000 * 3600 * 5;
  Play({"jump", std::to_string(kFiveHoursNs)}, {"CALLSPAN_MODE=trace", "CALLSPAN_CLOCK=monotonic"});
  const int64_t wall_ns = Report()["jumping"].wall_ns;
  EXPECT_NEAR(wall_ns, kFiveHoursNs, 600'000 * kMs);
  const Json call = Query({"calls", "--function", "jumping", kRecording})["calls"].Items().at(0);
  EXPECT_NEAR(call["wall_ns"].Int(), wall_ns, 1000);
}

}  // namespace
}  // namespace callspan::test
