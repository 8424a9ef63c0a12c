// SPDX-License-Identifier: Apache-2.0
// CALLSPAN_KEEP. A loaded machine can make any session slow, so these tests check only what holds
// whichever sessions are the slowest.
#include <csignal>

#include "tests/runtime/support/sessions_fixture.h"

namespace callspan::test {
namespace {

constexpr int64_t kStallNs = 29'000'000;

class KeepTest : public SessionsFixture {
 protected:
  void Serve(int threads, int requests, const Strings& variables) const {
    Run({server_, std::to_string(threads), std::to_string(requests)},
        Strings{"CALLSPAN_ROOTS=serve"} + variables);
    ExpectExactTotals(threads, requests);
  }

  void ExpectExactTotals(int64_t threads, int64_t requests) const {
    const Results report = Report();
    EXPECT_EQ(report.Calls("serve"), threads * requests);
    EXPECT_EQ(report.Calls("step"), threads * (90'000 - 3 + 2 * requests));
    EXPECT_EQ(SessionCount(), threads * requests);
  }

  static void ExpectWhole(const Json& session) {
    const int64_t steps = std::stoi(session["label"].String());
    EXPECT_EQ(session["calls_under"].Int(), steps == 30'000 ? steps + 1 : steps);
    EXPECT_FALSE(session["unclosed"].Bool() || session["resumed"].Bool());
  }

  const std::string server_ = Build("timeline/server.c");
};

TEST_F(KeepTest, SlowestKeepsThatManyWholeSessionsOfManyThreads) {
  Serve(12, 200, {"CALLSPAN_KEEP=slowest:5"});
  const std::vector<Json> sessions = Sessions();
  EXPECT_EQ(sessions.size(), 5);
  for (const Json& session : sessions) {
    EXPECT_GT(session["wall_ns"].Int(), kStallNs);
    ExpectWhole(session);
  }
}

TEST_F(KeepTest, TheFileDoesNotGrowWithTheRun) {
  for (const char* keep : {"CALLSPAN_KEEP=slowest:20", "CALLSPAN_KEEP=last:64K"}) {
    Serve(1, 3000, {keep});
    const int64_t size = SizeOf();
    Serve(1, 30'000, {keep});
    EXPECT_LT(SizeOf(), size * 5 / 4) << keep;
  }
}

TEST_F(KeepTest, OverKeepsTheSessionsAboveTheBar) {
  Serve(2, 500, {"CALLSPAN_KEEP=over:20ms"});
  int stalled = 0;
  for (const Json& session : Sessions()) {
    EXPECT_GT(session["wall_ns"].Int(), 19'500'000);
    ExpectWhole(session);
    stalled += session["label"].String() == "30000" ? 1 : 0;
  }
  EXPECT_EQ(stalled, 6);
}

TEST_F(KeepTest, MinTimeThinsWhatIsKeptButNotTheTotals) {
  for (const char* keep : {"CALLSPAN_KEEP=over:20ms", "CALLSPAN_KEEP=last:256K"}) {
    Serve(1, 100, {keep, "CALLSPAN_MIN_TIME=1ms"});
    EXPECT_EQ(Calls("stall").size(), 3) << keep;
    for (const Json& step : Calls("step")) EXPECT_GE(step["wall_ns"].Int(), 1'000'000);
  }
}

TEST_F(KeepTest, WhatWasKeptAndTheOpenSessionSurviveAKill) {
  for (const char* keep : {"CALLSPAN_KEEP=slowest:2", "CALLSPAN_KEEP=last:8K"}) {
    SCOPED_TRACE(keep);
    ASSERT_EQ(Record({server_, "1", "2000", "kill"}, {"CALLSPAN_ROOTS=serve", keep}).signal,
              SIGKILL);
    EXPECT_EQ(SessionCount(), 2000);
    int whole = 0;
    for (const Json& session : Sessions()) {
      if (session["unclosed"].Bool()) {
        EXPECT_EQ(session["calls_under"].Int(), 8);
      } else if (!session["resumed"].Bool()) {
        ExpectWhole(session);
        ++whole;
      }
    }
    EXPECT_GE(whole, 2);
    EXPECT_EQ(CountFlagged(Calls("die"), "unclosed"), 1);
  }
}

}  // namespace
}  // namespace callspan::test
